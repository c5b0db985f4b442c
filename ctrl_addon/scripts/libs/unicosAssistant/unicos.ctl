// UNVERIFIED. Apart from the event registers (history.ctl), everything that the add-on assumes about
// UNICOS is in this file, and none of it has run on a real project. Run unicosAssistant/selfTest.ctl,
// and correct what it reports in a copy of this file, in the project's own scripts/libs folder.

const string UNICOSASSISTANT_HIERARCHY_FUNCTION = "unGenericDpFunctions_getKeyDeviceConfiguration";

// A device is a datapoint with an alias and with elements under ProcessInput. The name of its type
// does not decide, because older applications have types such as AnalogInput, without CPC_.
bool unicosAssistant_isDeviceType(string type, bool hasProcessInput)
{
  return strpos(type, "_") != 0 && (hasProcessInput || strpos(type, "CPC_") == 0);
}

bool unicosAssistant_isAlarmType(string type)
{
  return patternMatch("*DigitalAlarm", type) || patternMatch("*AnalogAlarm", type);
}

bool unicosAssistant_isRegister(string leaf)
{
  return strpos(leaf, "StsReg") == 0;
}

bool unicosAssistant_isEventRegister(string leaf)
{
  return strpos(leaf, "evStsReg") == 0;
}

// The element under which a status register's changes are archived.
string unicosAssistant_eventRegisterOf(string statusRegister)
{
  return "ev" + statusRegister;
}

// Whether a leaf is named like a status or a warning, so that a device cannot be judged without it.
bool unicosAssistant_isStatusLeaf(string leaf)
{
  return unicosAssistant_isRegister(leaf) || patternMatch("*St", leaf) || patternMatch("*W", leaf) || leaf == "AlUnAck";
}

// The leaves whose past the assistant uses, and that the archive lists of two real plants hold.
bool unicosAssistant_isUsuallyArchived(string leaf)
{
  return dynContains(makeDynString("OnSt", "OffSt", "StartISt", "TStopISt", "FuStopISt", "AlSt", "ISt", "WSt",
      "HHAlSt", "HWSt", "LWSt", "LLAlSt", "PosSt", "PosRSt", "MV", "OutOVSt"), leaf) > 0;
}

string unicosAssistant_element(string dp, string leaf)
{
  return dp + ".ProcessInput." + leaf;
}

// Devices are named <system>:<prefix>-<front-end>-<application>-<type>-<number>. The prefix is
// usually "un"; an old gas system has "gcs".
string unicosAssistant_frontEndOf(string dp)
{
  dyn_string parts = strsplit(substr(dp, strpos(dp, ":") + 1), "-");
  return dynlen(parts) >= 5 ? parts[2] : "unknown";
}

// The element of a front-end's integrity check (DS_Comm, PLC_DS_Error or DS_Time), or "".
string unicosAssistant_integrityElement(string frontEnd, string check)
{
  dyn_string kinds = makeDynString("S7_PLC_", "_unPlc_");
  for (int i = 1; i <= dynlen(kinds); i++)
  {
    string dp = "_unSystemAlarm_" + check + "_" + kinds[i] + frontEnd;
    if (dpExists(dp) && dpTypeName(dp) == "_UnSystemAlarm")
      return dp + ".alarm";
  }
  return "";
}

// The element that switches an integrity check on, or "". A check that is off stays at 0, healthy.
string unicosAssistant_integritySwitch(string alarmElement)
{
  string element = dpSubStr(alarmElement, DPSUB_SYS_DP) + ".enabled";
  return dpElementType(element) == DPEL_BOOL ? element : "";
}

string unicosAssistant_descriptionOf(string dp)
{
  return isFunctionDefined("unGenericDpFunctions_getDescription") ? unGenericDpFunctions_getDescription(dp) : "";
}

bool unicosAssistant_knowsHierarchy()
{
  return isFunctionDefined(UNICOSASSISTANT_HIERARCHY_FUNCTION);
}

// `link` is master, parents, children or interlock. False if the look-up failed.
bool unicosAssistant_lookUp(string dp, string link, dyn_string &names)
{
  mapping keys = makeMapping("master", "MASTER_NAME", "parents", "PARENTS", "children", "CHILDREN", "interlock",
      "TYPE");
  dyn_string values, problems;
  names = makeDynString();
  if (!unicosAssistant_knowsHierarchy())
    return false;
  unGenericDpFunctions_getKeyDeviceConfiguration(dp, keys[link], values, problems);
  for (int i = 1; i <= dynlen(values); i++)
  {
    dyn_string parts = strsplit(values[i], ", ");
    for (int j = 1; j <= dynlen(parts); j++)
    {
      if (parts[j] != "")
        dynAppend(names, parts[j]);
    }
  }
  return dynlen(problems) == 0;
}
