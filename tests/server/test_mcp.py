import asyncio
import json
import os

from mcp import Client, StdioServerParameters

from tests.support.epics import LINE
from tests.support.library import written
from tests.support.outside import COMMAND, run
from unicos_assistant.adapters.config.locations import DEMO_CODE, RESOURCES
from unicos_assistant.simulator.real_time_plant import RealTimePlant
from unicos_assistant.simulator.server import PlantServer

CALLS = {
    "decode": ({"image": str(RESOURCES / "examples" / "1.png")}, "old data"),
    "root_cause": ({"alias": "EH_201"}, "TSH_201"),
    "trace": ({"target": "FSVE_014"}, "StsReg01"),
    "search_documents": ({"query": "dryer"}, "8 hours"),
    "search_code": ({"query": "bodyColour"}, "cpcGenericObject"),
    "code_in_file": ({"file": "fieldObjects.ctl"}, "CPC_OnOff_WidgetDPEs"),
    "code_of_method": ({"method": "CPC_OnOff_WidgetDPEs"}, "fieldObjects"),
    "method_in_file": ({"file": "fieldObjects", "method": "CPC_OnOff_WidgetDPEs"}, "fieldObjects"),
    "search_logbook": ({"query": "CV120"}, "stuck"),
    "status": ({}, "PLC_DIS"),
    "anomalies": ({"alias": "QT_101"}, "drift"),
    "on_call": ({"subject": "cooling"}, "000 103"),
    "draft_procedure": ({"request": "cycle COR1"}, "Nothing has been done"),
}


def test_the_official_client_calls_every_tool(home, tmp_path):
    (home / "settings.toml").write_text(
        f'[knowledge]\nembedders = []\n[escalation]\non_call = "{RESOURCES}/demo/on-call.csv"\n[machine]\ndescription = "{LINE}/machine.toml"'
    )
    written(
        tmp_path,
        {
            "d/a.md": "The dryer regenerates every 8 hours.",
            "l.csv": "time,text\n2026-01-02 10:00,CV120 stuck\n",
        },
    )
    for arguments in (
        ("docs", tmp_path / "d"),
        ("logbook", tmp_path / "l.csv"),
        ("code", DEMO_CODE, "--for-search"),
    ):
        assert run("index", *arguments).returncode == 0

    async def converse(url):
        async with Client(
            StdioServerParameters(
                command=COMMAND, args=["mcp", "--plant", url], env=dict(os.environ)
            )
        ) as client:
            tools = (await client.list_tools()).tools
            results = {
                name: await client.call_tool(name, arguments)
                for name, (arguments, _) in CALLS.items()
            }
            return tools, results, await client.call_tool("status", {"alias": "NOPE_1"})

    with PlantServer(RealTimePlant().snapshot) as plant:
        tools, results, unknown = asyncio.run(converse(plant.url))
    assert {
        each.name for each in tools if each.description and each.annotations.read_only_hint
    } == CALLS.keys()
    for name, result in results.items():
        assert CALLS[name][1] in result.content[0].text, name
        assert json.loads(result.content[0].text)["conclusion"]
    assert (unknown.is_error, "No device is called NOPE_1" in unknown.content[0].text) == (
        True,
        True,
    )
