// This system's devices, by alias. A request's text is only ever a key into this table,
// so it never reaches a function that takes wildcards.

#uses "unicosAssistant/unicos.ctl"
#uses "unicosAssistant/values.ctl"

const int UNICOSASSISTANT_CATALOGUE_SECONDS = 300;
const int UNICOSASSISTANT_CATALOGUE_RETRY_SECONDS = 20;
const int UNICOSASSISTANT_CATALOGUE_STALE_SECONDS = 1200;

global mapping g_unicosAssistant_devices;
// For each device type: the leaves that are read, and the element type of every leaf.
global mapping g_unicosAssistant_leaves;
global mapping g_unicosAssistant_elementTypes;
global dyn_string g_unicosAssistant_frontEnds;
global string g_unicosAssistant_system;
global time g_unicosAssistant_listedAt;

// Runs as a thread of its own, so that no request waits while the aliases are listed.
void unicosAssistant_keepCatalogueFresh(bool isListed)
{
  while (true)
  {
    delay(isListed ? UNICOSASSISTANT_CATALOGUE_SECONDS : UNICOSASSISTANT_CATALOGUE_RETRY_SECONDS);
    isListed = unicosAssistant_refreshCatalogue();
  }
}

// Why requests cannot be answered from the catalogue, or "". A list that is empty or old would
// leave devices out, and the plant would look calmer than it is.
string unicosAssistant_catalogueProblem()
{
  if (getCurrentTime() > g_unicosAssistant_listedAt + UNICOSASSISTANT_CATALOGUE_STALE_SECONDS)
    return "the aliases could not be listed";
  return mappinglen(g_unicosAssistant_devices) == 0 ? "no UNICOS device was found in this project" : "";
}

// False if the aliases could not be listed. The earlier catalogue then stays.
bool unicosAssistant_refreshCatalogue()
{
  try
  {
    return unicosAssistant_listDevices();
  }
  catch
  {
    DebugN("unicosAssistant:", getLastException());
    return false;
  }
}

bool unicosAssistant_listDevices()
{
  dyn_string names, aliases, frontEnds;
  mapping devices, isDeviceType;
  if (dpGetAllAliases(names, aliases) < 0)
    return false;
  for (int i = 1; i <= dynlen(names); i++)
  {
    string dp = dpSubStr(names[i], DPSUB_SYS_DP), element = dpSubStr(names[i], DPSUB_SYS_DP_EL);
    // Elements have aliases too; a device's own is on its root.
    if (dp == "" || (element != dp + "." && element != dp))
      continue;
    string type = dpTypeName(dp);
    if (!mappingHasKey(isDeviceType, type))
      isDeviceType[type] = unicosAssistant_learnType(type, dp);
    if (!isDeviceType[type])
      continue;
    string frontEnd = unicosAssistant_frontEndOf(dp);
    devices[aliases[i]] = makeMapping("dp", dp, "type", type, "frontEnd", frontEnd);
    if (dynContains(frontEnds, frontEnd) < 1)
      dynAppend(frontEnds, frontEnd);
    g_unicosAssistant_system = substr(dp, 0, strpos(dp, ":"));
  }
  // The tables are replaced only now, so that a request never sees half a list.
  g_unicosAssistant_frontEnds = frontEnds;
  g_unicosAssistant_devices = devices;
  g_unicosAssistant_listedAt = getCurrentTime();
  return true;
}

// Records the leaves of a type, from one datapoint of it. False if it is no type of device.
bool unicosAssistant_learnType(string type, string dp)
{
  dyn_string leaves, elements = dpNames(unicosAssistant_element(dp, "*"));
  if (!unicosAssistant_isDeviceType(type, dynlen(elements) > 0))
    return false;
  mapping elementTypes;
  for (int i = 1; i <= dynlen(elements); i++)
  {
    dyn_string parts = strsplit(elements[i], ".");
    string leaf = parts[dynlen(parts)];
    elementTypes[leaf] = dpElementType(elements[i]);
    // An event register is read only for its status register's history. A text, a time or a list
    // says nothing of the state, unless it is named like a status: that one is given as null.
    if (!unicosAssistant_isEventRegister(leaf) &&
        (unicosAssistant_isNumericType(elementTypes[leaf]) || unicosAssistant_isStatusLeaf(leaf)))
      dynAppend(leaves, leaf);
  }
  g_unicosAssistant_elementTypes[type] = elementTypes;
  g_unicosAssistant_leaves[type] = leaves;
  return true;
}

bool unicosAssistant_isDevice(string alias)
{
  return mappingHasKey(g_unicosAssistant_devices, alias);
}

// `field` is dp, type or frontEnd.
string unicosAssistant_about(string alias, string field)
{
  return g_unicosAssistant_devices[alias][field];
}

dyn_string unicosAssistant_leavesOf(string alias)
{
  return g_unicosAssistant_leaves[unicosAssistant_about(alias, "type")];
}

// One of the DPEL_ constants, or -1 if the device has no such leaf.
int unicosAssistant_elementTypeOf(string alias, string leaf)
{
  string type = unicosAssistant_about(alias, "type");
  return mappingHasKey(g_unicosAssistant_elementTypes[type], leaf) ? g_unicosAssistant_elementTypes[type][leaf] : -1;
}
