// Reads values. A read that fails is always reported, and never leaves a default in its place.

#uses "unicosAssistant/catalogue.ctl"

// The vendor says that the cost of a dpGet grows with the square of the number of its values.
const int UNICOSASSISTANT_ADDRESSES_PER_GET = 200;

bool unicosAssistant_get(dyn_string addresses, dyn_anytype &values)
{
  if (dynlen(addresses) == 0)
    return true;
  // A return of 0 only says that the request was sent.
  int outcome = dpGet(addresses, values);
  return dynlen(getLastError()) == 0 && outcome == 0 && dynlen(values) == dynlen(addresses);
}

// `wanted` maps each alias to its addresses, and the result to their values. An alias that could
// not be read is left out. The addresses of one device always go in the same dpGet.
mapping unicosAssistant_getEach(const mapping &wanted)
{
  mapping found;
  dyn_string aliases = mappingKeys(wanted), batch;
  int size = 0;
  for (int i = 1; i <= dynlen(aliases); i++)
  {
    if (size + dynlen(wanted[aliases[i]]) > UNICOSASSISTANT_ADDRESSES_PER_GET)
    {
      unicosAssistant_getBatch(batch, wanted, found);
      dynClear(batch);
      size = 0;
    }
    dynAppend(batch, aliases[i]);
    size += dynlen(wanted[aliases[i]]);
  }
  unicosAssistant_getBatch(batch, wanted, found);
  return found;
}

// Reads the devices in one dpGet. If that fails, each is read alone, to find which one is at fault.
void unicosAssistant_getBatch(dyn_string aliases, const mapping &wanted, mapping &found)
{
  dyn_string everything;
  dyn_anytype values;
  for (int i = 1; i <= dynlen(aliases); i++)
    dynAppendConst(everything, wanted[aliases[i]]);
  bool isWhole = unicosAssistant_get(everything, values);
  int next = 1;
  for (int i = 1; i <= dynlen(aliases); i++)
  {
    dyn_anytype own;
    for (int j = 1; isWhole && j <= dynlen(wanted[aliases[i]]); j++)
      own[j] = values[next++];
    if (isWhole || unicosAssistant_get(wanted[aliases[i]], own))
      found[aliases[i]] = own;
  }
}

// For each leaf in turn, each of the attributes.
dyn_string unicosAssistant_addresses(string alias, dyn_string leaves, dyn_string attributes)
{
  dyn_string addresses;
  for (int i = 1; i <= dynlen(leaves); i++)
  {
    for (int j = 1; j <= dynlen(attributes); j++)
      dynAppend(addresses, unicosAssistant_element(unicosAssistant_about(alias, "dp"), leaves[i]) + attributes[j]);
  }
  return addresses;
}

// Whether each device is masked. One whose alert handling could not be read is left out.
mapping unicosAssistant_readMasks(dyn_string aliases)
{
  mapping masks, kinds, switches;
  dyn_string leaf = makeDynString("ISt");
  for (int i = 1; i <= dynlen(aliases); i++)
  {
    if (dynContains(unicosAssistant_leavesOf(aliases[i]), "ISt") > 0)
      kinds[aliases[i]] = unicosAssistant_addresses(aliases[i], leaf, makeDynString(":_alert_hdl.._type"));
    else
      masks[aliases[i]] = false;
  }
  kinds = unicosAssistant_getEach(kinds);
  dyn_string alarms = mappingKeys(kinds);
  for (int i = 1; i <= dynlen(alarms); i++)
  {
    if (kinds[alarms[i]][1] == DPCONFIG_NONE)
      masks[alarms[i]] = false;
    else
      switches[alarms[i]] = unicosAssistant_addresses(alarms[i], leaf, makeDynString(":_alert_hdl.._active"));
  }
  switches = unicosAssistant_getEach(switches);
  alarms = mappingKeys(switches);
  for (int i = 1; i <= dynlen(alarms); i++)
    masks[alarms[i]] = !switches[alarms[i]][1];
  return masks;
}

bool unicosAssistant_isCheckOn(string alarmElement)
{
  string element = unicosAssistant_integritySwitch(alarmElement);
  dyn_anytype values;
  return element == "" || (unicosAssistant_get(makeDynString(element + ":_online.._value"), values) && values[1]);
}

// With no `status` if the state of the link cannot be read, or if its check is switched off.
mapping unicosAssistant_readFrontEnd(string name)
{
  mapping frontEnd = makeMapping("name", name);
  dyn_string checks = makeDynString("DS_Comm", "PLC_DS_Error", "DS_Time");
  for (int i = 1; i <= dynlen(checks); i++)
  {
    dyn_anytype values;
    string element = unicosAssistant_integrityElement(name, checks[i]);
    if (element == "" && i > 1)
      continue;
    dyn_string addresses = makeDynString(element + ":_online.._value", element + ":_online.._stime",
        element + ":_online.._invalid");
    bool isRead = element != "" && unicosAssistant_get(addresses, values) && !values[3] &&
        (values[1] != 0 || unicosAssistant_isCheckOn(element));
    if (checks[i] == "DS_Time")
      frontEnd["clock_ok"] = isRead && values[1] == 0;
    else if (i > 1 && frontEnd["status"] != 0)
      continue;
    else if (!isRead)
      return makeMapping("name", name);
    else if (i == 1 || values[1] != 0)
    {
      frontEnd["status"] = (int)values[1];
      frontEnd["since"] = values[2];
    }
  }
  return frontEnd;
}

dyn_mixed unicosAssistant_readFrontEnds(dyn_string names)
{
  dyn_mixed frontEnds;
  for (int i = 1; i <= dynlen(names); i++)
    frontEnds[i] = unicosAssistant_readFrontEnd(names[i]);
  return frontEnds;
}
