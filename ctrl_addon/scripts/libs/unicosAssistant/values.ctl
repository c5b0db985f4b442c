// Turns the values of datapoint elements into the booleans and numbers of the contract.
// jsonEncode writes most other types as strings, and a bit pattern would then pass for a decimal.

bool unicosAssistant_isNumericType(int elementType)
{
  return dynContains(makeDynInt(DPEL_BOOL, DPEL_CHAR, DPEL_INT, DPEL_UINT, DPEL_LONG, DPEL_ULONG, DPEL_FLOAT,
      DPEL_BIT32, DPEL_BIT64), elementType) > 0;
}

// A pair of time and value. The value is null if JSON cannot carry it as a boolean or a number.
dyn_mixed unicosAssistant_sample(time at, anytype value, int elementType)
{
  dyn_mixed sample;
  sample[1] = at;
  if (elementType == DPEL_BIT32 || elementType == DPEL_CHAR)
    sample[2] = (uint)value;
  // JSON numbers are exact up to 53 bits. A larger pattern would lose its lowest bits.
  else if (elementType == DPEL_BIT64 && ((ulong)value >> 53) == 0)
    sample[2] = (ulong)value;
  else if (elementType != DPEL_BIT64 && unicosAssistant_isNumericType(elementType))
    sample[2] = value;
  else
    sample[2] = nullptr;
  return sample;
}
