import pytest

from tests.support.plants import (
    LONG_AGO,
    ago,
    causes,
    device,
    diagnoser,
    fell,
    rose,
    steady,
    tripped,
)


@pytest.mark.parametrize(
    ("interlock", "bit"), [("FS", "FuStopISt"), ("TS", "TStopISt"), ("SI", "StartISt")]
)
def test_an_interlock_leads_back_to_the_sensor(interlock, bit):
    answer = diagnoser(*tripped(interlock, bit)).why("EV")
    assert causes(answer) == [("PT", "signal")]
    assert answer.causes[0].path == ("PT", "AL", "PCO", "EV")


def test_the_chain_ends_with_the_devices_own_interlock():
    assert (
        diagnoser(*tripped())
        .why("PCO")
        .conclusion.startswith("PCO: full stop interlock. The cause is PT")
    )


@pytest.mark.parametrize(
    ("signals", "kind"),
    [
        ({"FoMoSt": rose(60)}, "forced"),
        ({"MMoSt": rose(60)}, "manual"),
        ({"LDSt": rose(60)}, "local"),
        ({"PosW": rose(60)}, "position_mismatch"),
        ({"IOErrorW": rose(60)}, "io_error"),
        ({"EnRstartSt": fell(60)}, "waiting_for_restart"),
        ({"StsReg01": rose(60, 0b101, 0b10010)}, "forced"),
        ({"StsReg02": rose(60, 1 << 11, 0)}, "waiting_for_restart"),
    ],
)
def test_a_device_can_be_its_own_cause(signals, kind):
    assert causes(diagnoser(device("EV", "OnOff", OnSt=fell(60), **signals)).why("EV")) == [
        ("EV", kind)
    ]


def test_a_named_element_wins_over_its_bit():
    valve = device("EV", "OnOff", StsReg01=rose(60, 5, 5 | 1 << 11), TStopISt=steady(False))
    assert diagnoser(valve).why("EV").verdict == "healthy"


def test_a_device_that_is_off_with_its_master_has_no_fault():
    answer = diagnoser(
        device("PCO", "ProcessControlObject", OnSt=fell(90)),
        device("EV", "OnOff", master="PCO", OnSt=fell(89)),
    ).why("EV")
    assert answer.verdict == "healthy"
    assert "like its master PCO" in answer.conclusion


def test_an_io_error_is_followed_down_to_its_channel():
    plant = diagnoser(
        device("DI", "DigitalInput", parents=["EV"], IOErrorW=rose(50)),
        device("EV", "OnOff", master="PCO", IOErrorW=rose(49)),
        device("PCO", "ProcessControlObject", IOErrorW=rose(48)),
    )
    assert causes(plant.why_all()) == causes(plant.why("PCO")) == [("DI", "io_error")]


def test_what_came_later_explains_nothing():
    plant = diagnoser(
        device("DI", "DigitalInput", parents=["EV"], IOErrorW=rose(50)),
        device("EV", "OnOff", PosW=rose(400)),
    )
    assert causes(plant.why_all()) == [("EV", "position_mismatch"), ("DI", "io_error")]


@pytest.mark.parametrize("code", [10, 77])
def test_a_stalled_front_end_is_one_cause_and_its_bits_prove_nothing(code):
    plant = diagnoser(*tripped(), A=code)
    assert (
        causes(plant.why_all())
        == causes(plant.why("EV"))
        == causes(plant.why("a"))
        == [("A", "front_end")]
    )
    assert plant.why_all().causes[0].affected == 4
    assert ("does not list" in plant.why("EV").conclusion) is (code == 77)


def test_independent_faults_stay_apart_earliest_first():
    answer = diagnoser(*tripped(at=100), *tripped(at=300, suffix="2")).why_all()
    assert causes(answer) == [("PT2", "signal"), ("PT", "signal")]
    assert not any(event.is_order_uncertain for event in answer.timeline)


def test_a_close_order_across_two_plcs_is_uncertain():
    answer = diagnoser(*tripped(at=100), *tripped(at=102, suffix="2", front_end="B")).why_all()
    assert any("Whether PT2 or PT came first is uncertain" in note for note in answer.notes)


def test_standing_alarms_are_set_apart():
    answer = diagnoser(*tripped(), *tripped(at=LONG_AGO // 2, suffix="2")).why_all()
    assert causes(answer) == [("PT", "signal")]
    assert [cause.root.alias for cause in answer.standing] == ["PT2"]


def test_a_full_stop_outlasts_the_alarm_that_made_it():
    sensor, alarm, *rest = tripped()
    sensor["elements"]["PosSt"].append([ago(280), 4.0])
    alarm["elements"]["ISt"].append([ago(279), False])
    assert causes(diagnoser(sensor, alarm, *rest).why("EV")) == [("PT", "signal")]


def test_a_pump_that_dropped_out_is_found_after_its_warning_has_gone():
    plant = diagnoser(
        device(
            "P",
            "OnOff",
            alarms=["AL"],
            OnSt=fell(100),
            PosW=[*rose(100), [ago(95), False]],
            FuStopISt=rose(95),
        ),
        device("FS", "DigitalInput", inputs=["P"], PosSt=rose(97)),
        device("AL", "DigitalAlarm", master="P", inputs=["FS"], interlock="FS", ISt=rose(96)),
    )
    assert causes(plant.why_all()) == [("P", "position_mismatch"), ("FS", "signal")]


def test_of_several_inputs_only_the_one_that_moved_is_blamed():
    plant = diagnoser(
        device("A1", "DigitalInput", PosSt=steady(True)),
        device("A2", "DigitalInput", PosSt=fell(61)),
        device("A3", "DigitalInput", PosSt=fell(59.5)),
        device("AL", "DigitalAlarm", inputs=["A1", "A2", "A3"], ISt=rose(60)),
    )
    assert causes(plant.why_all()) == [("A2", "signal")]


def test_a_feedback_that_ignores_its_command():
    plant = diagnoser(
        device("DO", "DigitalOutput", PosSt=rose(90)),
        device("DI", "DigitalInput", inputs=["DO"], PosSt=steady(False)),
        device("AL", "DigitalAlarm", inputs=["DO", "DI"], ISt=rose(60)),
    )
    assert causes(plant.why_all()) == [("DI", "feedback_mismatch")]


def test_a_masked_alarm_still_stops_its_master():
    sensor, alarm, *rest = tripped()
    answer = diagnoser(sensor, alarm | {"masked": True}, *rest).why("EV")
    assert causes(answer) == [("PT", "signal")]
    assert "masked" in answer.causes[0].chain[1].what


def test_an_interlock_with_nothing_behind_it_admits_so():
    answer = diagnoser(device("EV", "OnOff", TStopISt=rose(9))).why("EV")
    assert "outside the known links" in answer.advice


def test_cycles_and_dangling_links_are_reported():
    answer = diagnoser(
        device(
            "U1",
            "ProcessControlObject",
            master="U2",
            alarms=["GONE"],
            OnSt=fell(9),
            TStopISt=rose(9),
        ),
        device("U2", "ProcessControlObject", master="U1", OnSt=fell(8), TStopISt=rose(8)),
    ).why("U1")
    assert [alias for alias, _ in causes(answer)] == ["U1"]
    assert "no such device" in answer.unread["GONE"]
    assert any("cycle" in note for note in answer.notes)


@pytest.mark.parametrize(
    ("valve", "status"),
    [
        (device("EV", "OnOff"), 0),
        (device("EV", "OnOff", OnSt=steady(True), invalid=True), 0),
        (device("EV", "OnOff", OnSt=steady(None)), 0),
        (device("EV", "Unheard", StsReg01=steady(5)), 0),
        (device("EV", "OnOff", OnSt=steady(True)), None),
    ],
)
def test_what_cannot_be_read_is_never_healthy(valve, status):
    plant = diagnoser(valve, A=status)
    for answer in (plant.why("EV"), plant.why_all()):
        assert answer.verdict == "unknown"
        assert "EV" in answer.unread


def test_a_chain_of_thousands_needs_no_recursion():
    units = [
        device(f"U{index}", "ProcessControlObject", master=f"U{index - 1}", OnSt=fell(50))
        for index in range(1, 4000)
    ]
    top = device("U0", "ProcessControlObject", OnSt=fell(51), FoMoSt=rose(51))
    assert len(diagnoser(top, *units).why("U3999").causes[0].path) == 4000


@pytest.mark.parametrize(
    "valve",
    [
        device("EV", "OnOff", OnSt=fell(297)),
        device("EV", "OnOff", OnSt=fell(297), OffSt=steady(False)),
        device("EV", "OnOff", OnSt=fell(297), MMoSt=steady(True)),
    ],
    ids=["off", "travelling", "long in manual"],
)
def test_a_child_that_only_its_master_names_follows_it(valve):
    sensor, alarm, unit, _ = tripped()
    assert causes(diagnoser(sensor, alarm, unit | {"children": ["EV"]}, valve).why("EV")) == [
        ("PT", "signal")
    ]


@pytest.mark.parametrize(("seconds", "found"), [(400, [("EV", "position_mismatch")]), (5, [])])
def test_an_order_that_goes_unanswered_needs_no_warning_bit(seconds, found):
    plant = diagnoser(device("EV", "OnOff", OutOnOVSt=rose(seconds), OnSt=steady(False)))
    assert causes(plant.why("EV")) == causes(plant.why_all()) == found


def test_what_runs_is_not_waiting_for_a_restart():
    assert (
        diagnoser(device("EV", "OnOff", StsReg01=steady(5), StsReg02=steady(0))).why_all().verdict
        == "healthy"
    )
