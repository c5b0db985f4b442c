// Finds the devices that are worth a closer look, so that a flood needs no reading of them all.

#uses "unicosAssistant/reading.ctl"

const int UNICOSASSISTANT_SCAN_BATCH = 500;

// For each device type, its leaves that have a test, each with that test. A leaf named in a
// request is used only if the type really has it.
mapping unicosAssistant_testsByType(dyn_mixed tests)
{
  mapping byType;
  dyn_string types = mappingKeys(g_unicosAssistant_leaves);
  for (int i = 1; i <= dynlen(types); i++)
  {
    mapping own;
    for (int j = 1; j <= dynlen(tests); j++)
    {
      mapping test = tests[j];
      if ((test["type"] == "" || test["type"] == types[i]) &&
          dynContains(g_unicosAssistant_leaves[types[i]], test["element"]) > 0)
        own[test["element"]] = test;
    }
    byType[types[i]] = own;
  }
  return byType;
}

// A leaf with no test is read all the same, for its invalid flag and for a value that is no number.
bool unicosAssistant_failsATest(string alias, dyn_anytype values, const mapping &tests)
{
  dyn_string leaves = unicosAssistant_leavesOf(alias);
  for (int i = 1; i <= dynlen(leaves); i++)
  {
    int elementType = unicosAssistant_elementTypeOf(alias, leaves[i]);
    if (values[2 * i] || !unicosAssistant_isNumericType(elementType))
      return true;
    // Only NaN and the infinities fail this.
    if (elementType == DPEL_FLOAT && !(values[2 * i - 1] - values[2 * i - 1] == 0))
      return true;
    if (!mappingHasKey(tests, leaves[i]))
    {
      if (leaves[i] == "StsReg01")
        return true;
    }
    else if (((uint)values[2 * i - 1] & (uint)tests[leaves[i]]["mask"]) != (uint)tests[leaves[i]]["normal"])
      return true;
  }
  return dynlen(leaves) == 0;
}

void unicosAssistant_scanBatch(dyn_string aliases, mapping testsByType, dyn_string &troubled)
{
  mapping wanted;
  dyn_string attributes = makeDynString(":_online.._value", ":_online.._invalid");
  for (int i = 1; i <= dynlen(aliases); i++)
    wanted[aliases[i]] = unicosAssistant_addresses(aliases[i], unicosAssistant_leavesOf(aliases[i]), attributes);
  mapping values = unicosAssistant_getEach(wanted), masks = unicosAssistant_readMasks(aliases);
  for (int i = 1; i <= dynlen(aliases); i++)
  {
    string alias = aliases[i];
    bool isRead = mappingHasKey(values, alias) && mappingHasKey(masks, alias);
    if (!isRead || masks[alias] || unicosAssistant_failsATest(alias, values[alias],
        testsByType[unicosAssistant_about(alias, "type")]))
      dynAppend(troubled, alias);
  }
}

mapping unicosAssistant_scan(dyn_mixed tests)
{
  mapping testsByType = unicosAssistant_testsByType(tests), places;
  dyn_mixed frontEnds = unicosAssistant_readFrontEnds(g_unicosAssistant_frontEnds);
  for (int i = 1; i <= dynlen(frontEnds); i++)
  {
    frontEnds[i]["devices"] = 0;
    places[frontEnds[i]["name"]] = i;
  }
  dyn_string aliases = mappingKeys(g_unicosAssistant_devices), batch, troubled;
  for (int i = 1; i <= dynlen(aliases); i++)
  {
    int place = places[unicosAssistant_about(aliases[i], "frontEnd")];
    frontEnds[place]["devices"] = frontEnds[place]["devices"] + 1;
    // Behind a faulty front-end the bits are frozen, and not worth reading.
    if (!mappingHasKey(frontEnds[place], "status") || frontEnds[place]["status"] == 0)
      dynAppend(batch, aliases[i]);
    if (dynlen(batch) == UNICOSASSISTANT_SCAN_BATCH || i == dynlen(aliases))
    {
      unicosAssistant_scanBatch(batch, testsByType, troubled);
      batch = makeDynString();
    }
  }
  return makeMapping("aliases", troubled, "front_ends", frontEnds);
}

// False if any alarm could not be read: a shorter list would look like good news. For the same
// reason `uncertain` names the alarms whose value is invalid, or whose front-end is not known to be healthy.
bool unicosAssistant_readActiveAlarms(dyn_mixed &active, dyn_string &uncertain)
{
  dyn_string aliases = mappingKeys(g_unicosAssistant_devices), healthy;
  dyn_string attributes = makeDynString(":_online.._value", ":_online.._stime", ":_online.._invalid");
  mapping wanted;
  for (int i = 1; i <= dynlen(aliases); i++)
  {
    int elementType = unicosAssistant_elementTypeOf(aliases[i], "ISt");
    if (elementType == -1)
      continue;
    if (!unicosAssistant_isNumericType(elementType))
      return false;
    wanted[aliases[i]] = unicosAssistant_addresses(aliases[i], makeDynString("ISt"), attributes);
  }
  mapping values = unicosAssistant_getEach(wanted);
  if (mappinglen(values) < mappinglen(wanted))
    return false;
  dyn_mixed frontEnds = unicosAssistant_readFrontEnds(g_unicosAssistant_frontEnds);
  for (int i = 1; i <= dynlen(frontEnds); i++)
  {
    if (mappingHasKey(frontEnds[i], "status") && frontEnds[i]["status"] == 0)
      dynAppend(healthy, frontEnds[i]["name"]);
  }
  dyn_string alarms = mappingKeys(values);
  for (int i = 1; i <= dynlen(alarms); i++)
  {
    dyn_anytype own = values[alarms[i]];
    if (own[1])
      active[dynlen(active) + 1] = makeMapping("alias", alarms[i], "since", own[2]);
    if (own[3] || dynContains(healthy, unicosAssistant_about(alarms[i], "frontEnd")) < 1)
      dynAppend(uncertain, alarms[i]);
  }
  return true;
}
