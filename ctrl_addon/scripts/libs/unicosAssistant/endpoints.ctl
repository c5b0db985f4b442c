// The endpoints of openapi.yaml. Each gives the reply's fields, or a refusal.

#uses "unicosAssistant/devices.ctl"
#uses "unicosAssistant/scanning.ctl"

const int UNICOSASSISTANT_MOST_ITEMS = 500;
const int UNICOSASSISTANT_MOST_SECONDS = 604800;

mapping unicosAssistant_refusal(string status, string reason)
{
  return makeMapping("httpStatus", status, "error", reason);
}

mapping unicosAssistant_answer(string endpoint, mapping request)
{
  switch (endpoint)
  {
    case "health":
      return makeMapping("front_ends", unicosAssistant_readFrontEnds(g_unicosAssistant_frontEnds));
    case "aliases":
      return unicosAssistant_answerAliases(request.value("contains", ""));
    case "active-alarms":
      return unicosAssistant_answerActiveAlarms();
    case "devices":
      return unicosAssistant_answerDevices(request);
    case "scan":
      return unicosAssistant_answerScan(request);
  }
  if (!mappingHasKey(request, "alias"))
    return unicosAssistant_refusal("400 Bad Request", "give an alias");
  if (!unicosAssistant_isDevice(request["alias"]))
    return unicosAssistant_refusal("404 Not Found", "no such alias");
  return unicosAssistant_answerAbout(request["alias"], endpoint, request);
}

mapping unicosAssistant_answerAbout(string alias, string endpoint, mapping request)
{
  mapping reply = makeMapping("alias", alias), links;
  switch (endpoint)
  {
    case "type":
      reply["type"] = unicosAssistant_about(alias, "type");
      return reply;
    case "front-end-status":
      mapping frontEnd = unicosAssistant_readFrontEnd(unicosAssistant_about(alias, "frontEnd"));
      if (!mappingHasKey(frontEnd, "status"))
        return unicosAssistant_refusal("502 Bad Gateway", "the front-end's status could not be read");
      return makeMapping("alias", alias, "front_end", frontEnd["name"], "status", frontEnd["status"]);
    case "device-status":
    case "history":
      dyn_string one = makeDynString(alias), historyOf;
      if (endpoint == "history")
        historyOf = one;
      reply = unicosAssistant_answerDevices(makeMapping("aliases", one, "history_of", historyOf, "history_seconds",
          request.value("seconds", 3600)));
      if (mappingHasKey(reply, "unread") && mappingHasKey(reply["unread"], alias))
        return unicosAssistant_refusal("502 Bad Gateway", reply["unread"][alias]);
      return reply;
  }
  if (!unicosAssistant_addLinks(alias, links))
    return unicosAssistant_refusal("502 Bad Gateway", "the hierarchy could not be read");
  if (mappingHasKey(links, endpoint))
    reply[endpoint] = links[endpoint];
  return reply;
}

mapping unicosAssistant_answerAliases(string wanted)
{
  dyn_string aliases = mappingKeys(g_unicosAssistant_devices), found;
  for (int i = 1; i <= dynlen(aliases); i++)
  {
    if (wanted == "" || strpos(strtolower(aliases[i]), strtolower(wanted)) >= 0)
      dynAppend(found, aliases[i]);
  }
  return makeMapping("aliases", found);
}

mapping unicosAssistant_answerActiveAlarms()
{
  dyn_mixed active;
  dyn_string uncertain;
  if (!unicosAssistant_readActiveAlarms(active, uncertain))
    return unicosAssistant_refusal("502 Bad Gateway", "the alarms could not be read");
  return makeMapping("alarms", active, "uncertain", uncertain);
}

mapping unicosAssistant_answerDevices(mapping request)
{
  if (!mappingHasKey(request, "aliases"))
    return unicosAssistant_refusal("400 Bad Request", "give aliases");
  dyn_string aliases = request["aliases"], historyOf = request.value("history_of", makeDynString());
  int seconds = request.value("history_seconds", 3600);
  if (dynlen(aliases) > UNICOSASSISTANT_MOST_ITEMS || dynlen(historyOf) > UNICOSASSISTANT_MOST_ITEMS)
    return unicosAssistant_refusal("400 Bad Request", "at most " + UNICOSASSISTANT_MOST_ITEMS + " aliases");
  if (seconds < 1 || seconds > UNICOSASSISTANT_MOST_SECONDS)
    return unicosAssistant_refusal("400 Bad Request", "from 1 to " + UNICOSASSISTANT_MOST_SECONDS + " seconds");
  return unicosAssistant_readDevices(aliases, historyOf, seconds);
}

mapping unicosAssistant_answerScan(mapping request)
{
  if (!mappingHasKey(request, "tests") || dynlen(request["tests"]) > UNICOSASSISTANT_MOST_ITEMS)
    return unicosAssistant_refusal("400 Bad Request", "give at most " + UNICOSASSISTANT_MOST_ITEMS + " tests");
  return unicosAssistant_scan(request["tests"]);
}
