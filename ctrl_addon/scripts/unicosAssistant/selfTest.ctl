// For the installer: tries the unverified UNICOS look-ups on this project, and writes nothing.
// It exits with 1 if a check fails.
//   WCCOActrl -proj <project> -log +stderr unicosAssistant/selfTest.ctl

#uses "unicosAssistant/devices.ctl"
#uses "unicosAssistant/listener.ctl"

const int HISTORY_SECONDS = 86400;

int g_failures;

main()
{
  check(unicosAssistant_readToken() != "", "a token of 16 characters or more is in the config folder");
  if (unicosAssistant_securePort() != 0)
  {
    string problem = unicosAssistant_certificateProblem();
    check(problem == "", problem == "" ? "the project has a certificate of its own" : problem);
  }
  check(unicosAssistant_refreshCatalogue() && mappinglen(g_unicosAssistant_devices) > 0, "devices are found by alias");
  for (int i = 1; i <= dynlen(g_unicosAssistant_frontEnds); i++)
  {
    string name = g_unicosAssistant_frontEnds[i];
    check(mappingHasKey(unicosAssistant_readFrontEnd(name), "status"), "front-end " + name + " has a status");
  }
  check(unicosAssistant_knowsHierarchy(), UNICOSASSISTANT_HIERARCHY_FUNCTION + " is loaded");
  checkOneOfEachType();
  if (g_failures == 0)
    DebugN("Passed. Compare the devices above with their faceplates.");
  else
    DebugN(g_failures + " failed. The add-on's README says what to do about each check.");
  exit(g_failures == 0 ? 0 : 1);
}

void checkOneOfEachType()
{
  dyn_string aliases = mappingKeys(g_unicosAssistant_devices), seen;
  bool hasMaster = false;
  for (int i = 1; i <= dynlen(aliases); i++)
  {
    string type = unicosAssistant_about(aliases[i], "type");
    if (dynContains(seen, type) > 0)
      continue;
    dynAppend(seen, type);
    mapping found = unicosAssistant_readDevices(makeDynString(aliases[i]), makeDynString(), 0);
    check(mappinglen(found["unread"]) == 0 && dynlen(unicosAssistant_leavesOf(aliases[i])) > 0,
        type + " " + aliases[i] + " is read whole");
    DebugN(jsonEncode(found));
    checkLeaves(aliases[i]);
    if (dynlen(found["devices"]) == 0)
      continue;
    checkHistory(aliases[i], found["devices"][1]["elements"]);
    hasMaster = hasMaster || mappingHasKey(found["devices"][1], "master");
  }
  check(hasMaster, "some device has a master");
}

void checkLeaves(string alias)
{
  dyn_string leaves = mappingKeys(g_unicosAssistant_elementTypes[unicosAssistant_about(alias, "type")]);
  for (int i = 1; i <= dynlen(leaves); i++)
  {
    if (unicosAssistant_isNumericType(unicosAssistant_elementTypeOf(alias, leaves[i])))
      continue;
    if (unicosAssistant_isStatusLeaf(leaves[i]))
      check(false, alias + "." + leaves[i] + " is a boolean or a number");
    else
      DebugN("note    " + alias + "." + leaves[i] + " is no boolean or number, and is left out");
  }
}

// Unlike a request, this asks the archive even for a leaf that has not changed lately. The archive
// gives the value that held at the start, so an empty history means that the leaf is not archived.
void checkHistory(string alias, mapping elements)
{
  dyn_string leaves = mappingKeys(elements), gaps;
  for (int i = 1; i <= dynlen(leaves); i++)
  {
    dyn_mixed history;
    string gap = unicosAssistant_readPast(alias, leaves[i], getCurrentTime() - HISTORY_SECONDS, elements[leaves[i]][1],
        history);
    if (gap != "")
      dynAppend(gaps, gap);
  }
  check(dynlen(gaps) == 0, alias + " has a history" + (dynlen(gaps) == 0 ? "" : ": " + strjoin(gaps, "; ")));
}

void check(bool holds, string claim)
{
  if (!holds)
    g_failures++;
  DebugN((holds ? "ok      " : "FAILED  ") + claim);
}
