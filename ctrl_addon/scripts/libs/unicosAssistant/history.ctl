// Reads the past of a leaf from the archive.
//
// Real archives hold the named booleans and the event registers evStsRegNN, not StsRegNN. An event
// is believed to hold the previous and the new status register, one in each 16-bit half, but no
// source says which is which. So this file assumes no order: it finds the half from the device's
// own data, and gives no history of a register whose events do not fit that belief.

#uses "unicosAssistant/reading.ctl"

// How much older than its latest event a status register may be, and still be the result of it.
const int UNICOSASSISTANT_EVENT_LEAD_SECONDS = 2;

// The archived samples since `start`, after the one that held then. False if the query failed.
bool unicosAssistant_readArchive(string alias, string leaf, time start, dyn_mixed &samples)
{
  string element = unicosAssistant_element(unicosAssistant_about(alias, "dp"), leaf);
  int elementType = unicosAssistant_elementTypeOf(alias, leaf);
  // The manual asks for a list of the element's own type, not dyn_anytype.
  switch (elementType)
  {
    case DPEL_BOOL:
      return unicosAssistant_query(element, elementType, start, makeDynBool(), samples);
    case DPEL_BIT32:
      return unicosAssistant_query(element, elementType, start, makeDynBit32(), samples);
    case DPEL_INT:
      return unicosAssistant_query(element, elementType, start, makeDynInt(), samples);
    case DPEL_UINT:
      return unicosAssistant_query(element, elementType, start, makeDynUInt(), samples);
  }
  return unicosAssistant_query(element, DPEL_FLOAT, start, makeDynFloat(), samples);
}

// `values` is an empty list of the type that the archive is to fill.
bool unicosAssistant_query(string element, int elementType, time start, anytype values, dyn_mixed &samples)
{
  dyn_time times;
  int outcome = dpGetPeriod(start, getCurrentTime(), 1, element, values, times);
  if (dynlen(getLastError()) > 0 || outcome != 0)
    return false;
  dynClear(samples);
  for (int i = 1; i <= dynlen(times); i++)
    samples[i] = unicosAssistant_sample(times[i], values[i], elementType);
  return true;
}

// Fills `history` with the samples from before the present one. The result says what is missing, or is "".
string unicosAssistant_readPast(string alias, string leaf, time start, dyn_mixed present, dyn_mixed &history)
{
  int elementType = unicosAssistant_elementTypeOf(alias, leaf);
  bool isRegister = unicosAssistant_isRegister(leaf);
  bool isExpected = isRegister || unicosAssistant_isUsuallyArchived(leaf);
  if (!unicosAssistant_isNumericType(elementType) || (!isExpected && elementType != DPEL_BOOL))
    return "";
  dyn_mixed samples;
  string gap, eventRegister = unicosAssistant_eventRegisterOf(leaf);
  if (isRegister && unicosAssistant_isNumericType(unicosAssistant_elementTypeOf(alias, eventRegister)))
    gap = unicosAssistant_readEvents(alias, leaf, start, present, samples);
  // A site may archive the status register itself.
  if (dynlen(samples) == 0)
  {
    if (!unicosAssistant_readArchive(alias, leaf, start, samples))
      return isExpected ? "the archive could not be read for " + leaf : "";
    if (dynlen(samples) > 0)
      gap = "";
    else if (gap == "" && isExpected)
      gap = "the archive holds nothing of " + leaf;
  }
  for (int i = 1; i <= dynlen(samples) && samples[i][1] < present[1]; i++)
    history[i] = samples[i];
  return gap;
}

// Fills `samples` with the values that a status register took, from its archived events.
string unicosAssistant_readEvents(string alias, string leaf, time start, dyn_mixed present, dyn_mixed &samples)
{
  string eventRegister = unicosAssistant_eventRegisterOf(leaf);
  dyn_mixed events;
  dyn_anytype latest;
  dyn_string addresses = unicosAssistant_addresses(alias, makeDynString(eventRegister),
      makeDynString(":_online.._value", ":_online.._stime"));
  if (!unicosAssistant_get(addresses, latest) || !unicosAssistant_readArchive(alias, eventRegister, start, events))
    return "the archive could not be read for " + eventRegister;
  if (dynlen(events) == 0)
    return "the archive holds nothing of " + eventRegister;
  // The archive may lag behind the present event.
  if (events[dynlen(events)][1] < latest[2])
    events[dynlen(events) + 1] = unicosAssistant_sample(latest[2], latest[1], DPEL_BIT32);
  // Events may have come since the status register was read.
  while (dynlen(events) > 0 && events[dynlen(events)][1] > present[1] + UNICOSASSISTANT_EVENT_LEAD_SECONDS)
    dynRemove(events, dynlen(events));
  int shift = unicosAssistant_findNewHalf(events, (uint)present[2] & 0xFFFF);
  if (shift < 0)
    return eventRegister + " does not match " + leaf;
  for (int i = 1; i <= dynlen(events); i++)
    samples[i] = unicosAssistant_sample(events[i][1], unicosAssistant_half(events[i][2], shift), DPEL_UINT);
  return unicosAssistant_countBreaks(events, shift) > 0 ? "the archive lacks some changes of " + leaf : "";
}

uint unicosAssistant_half(uint word, int shift)
{
  return (word >> shift) & 0xFFFF;
}

// How many events do not start from the value that the one before them left.
int unicosAssistant_countBreaks(const dyn_mixed &events, int shift)
{
  int breaks = 0;
  for (int i = 2; i <= dynlen(events); i++)
  {
    // An archive repeats the last value when it starts a new file.
    if (events[i][2] != events[i - 1][2] &&
        unicosAssistant_half(events[i][2], 16 - shift) != unicosAssistant_half(events[i - 1][2], shift))
      breaks++;
  }
  return breaks;
}

// If so, it does not matter which half is taken.
bool unicosAssistant_areHalvesAlike(const dyn_mixed &events)
{
  for (int i = 1; i <= dynlen(events); i++)
  {
    if (unicosAssistant_half(events[i][2], 0) != unicosAssistant_half(events[i][2], 16))
      return false;
  }
  return true;
}

// The shift, 0 or 16, of the half that holds an event's new value, or -1 if the data does not show it.
// That half of the latest event equals the status register, and the events follow from each other
// at least as well as they do with the other half.
int unicosAssistant_findNewHalf(const dyn_mixed &events, uint status)
{
  if (dynlen(events) == 0)
    return -1;
  uint latest = events[dynlen(events)][2];
  bool isLow = unicosAssistant_half(latest, 0) == status, isHigh = unicosAssistant_half(latest, 16) == status;
  int lowBreaks = unicosAssistant_countBreaks(events, 0), highBreaks = unicosAssistant_countBreaks(events, 16);
  if (isLow && isHigh && lowBreaks == highBreaks)
    return unicosAssistant_areHalvesAlike(events) ? 0 : -1;
  if (isLow && lowBreaks <= highBreaks)
    return 0;
  return isHigh && highBreaks <= lowBreaks ? 16 : -1;
}
