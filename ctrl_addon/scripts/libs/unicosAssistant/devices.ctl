// Describes devices in the assistant's plant format: links, values, source times and history.

#uses "unicosAssistant/history.ctl"

// False if a look-up failed.
bool unicosAssistant_addLinks(string alias, mapping &device)
{
  string dp = unicosAssistant_about(alias, "dp");
  dyn_string masters, parents, children, alarms, interlocks;
  if (!unicosAssistant_lookUp(dp, "master", masters) || !unicosAssistant_lookUp(dp, "parents", parents) ||
      !unicosAssistant_lookUp(dp, "children", children))
    return false;
  for (int i = 1; i <= dynlen(children); i++)
  {
    if (unicosAssistant_isDevice(children[i]) &&
        unicosAssistant_isAlarmType(unicosAssistant_about(children[i], "type")))
      dynAppend(alarms, children[i]);
  }
  if (dynlen(masters) > 0)
    device["master"] = masters[1];
  device["parents"] = parents;
  device["children"] = children;
  device["alarms"] = alarms;
  if (!unicosAssistant_isAlarmType(unicosAssistant_about(alias, "type")))
    return true;
  bool isRead = unicosAssistant_lookUp(dp, "interlock", interlocks);
  if (dynlen(interlocks) == 1 && dynContains(makeDynString("FS", "TS", "SI", "AL"), interlocks[1]) > 0)
    device["interlock"] = interlocks[1];
  return isRead;
}

// `values` holds value, time and invalid flag for each leaf. `problem` says what is missing.
mapping unicosAssistant_describe(string alias, dyn_anytype values, int historySeconds, string &problem)
{
  mapping elements;
  dyn_string leaves = unicosAssistant_leavesOf(alias), invalid, gaps;
  for (int i = 1; i <= dynlen(leaves); i++)
  {
    dyn_mixed history;
    dyn_mixed present = unicosAssistant_sample(values[3 * i - 1], values[3 * i - 2],
        unicosAssistant_elementTypeOf(alias, leaves[i]));
    // A value that has not changed since the start held throughout, and needs no archive query.
    time start = getCurrentTime() - historySeconds;
    if (historySeconds > 0 && present[1] > start)
    {
      string gap = unicosAssistant_readPast(alias, leaves[i], start, present, history);
      if (gap != "")
        dynAppend(gaps, gap);
    }
    history[dynlen(history) + 1] = present;
    elements[leaves[i]] = history;
    if (values[3 * i])
      dynAppend(invalid, leaves[i]);
  }
  if (dynlen(gaps) > 0)
    problem = "its history is incomplete: " + strjoin(gaps, "; ");
  mapping device = makeMapping("alias", alias, "type", unicosAssistant_about(alias, "type"), "front_end",
      unicosAssistant_about(alias, "frontEnd"));
  device["description"] = unicosAssistant_descriptionOf(unicosAssistant_about(alias, "dp"));
  device["elements"] = elements;
  device["invalid"] = invalid;
  if (unicosAssistant_knowsHierarchy() && !unicosAssistant_addLinks(alias, device))
    problem += (problem == "" ? "" : "; ") + "its links could not be read";
  return device;
}

mapping unicosAssistant_readDevices(dyn_string aliases, dyn_string historyOf, int historySeconds)
{
  mapping wanted, unread;
  dyn_string unknown, frontEnds;
  dyn_string attributes = makeDynString(":_online.._value", ":_online.._stime", ":_online.._invalid");
  for (int i = 1; i <= dynlen(aliases); i++)
  {
    if (unicosAssistant_isDevice(aliases[i]))
      wanted[aliases[i]] = unicosAssistant_addresses(aliases[i], unicosAssistant_leavesOf(aliases[i]), attributes);
    else
      dynAppend(unknown, aliases[i]);
  }
  dyn_string known = mappingKeys(wanted);
  mapping values = unicosAssistant_getEach(wanted), masks = unicosAssistant_readMasks(known);
  dyn_mixed devices;
  for (int i = 1; i <= dynlen(known); i++)
  {
    string alias = known[i], problem = "";
    if (!mappingHasKey(values, alias) || !mappingHasKey(masks, alias))
    {
      unread[alias] = "the data server could not read it";
      continue;
    }
    mapping device = unicosAssistant_describe(alias, values[alias],
        dynContains(historyOf, alias) > 0 ? historySeconds : 0, problem);
    device["masked"] = masks[alias];
    devices[dynlen(devices) + 1] = device;
    if (problem != "")
      unread[alias] = problem;
    if (dynContains(frontEnds, device["front_end"]) < 1)
      dynAppend(frontEnds, device["front_end"]);
  }
  // Read last: a link that stalls meanwhile must not pass for healthy.
  return makeMapping("devices", devices, "unknown", unknown, "unread", unread, "front_ends",
      unicosAssistant_readFrontEnds(frontEnds));
}
