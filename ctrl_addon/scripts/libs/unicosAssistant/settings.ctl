// The site's settings: the [unicosAssistant] section of the project's config file. The component
// ships no line of that section, so an upgrade replaces none. Each default is where it is used.

#uses "CtrlPv2Admin"

anytype unicosAssistant_setting(string key, anytype fallback)
{
  return paCfgReadValueDflt(getPath(CONFIG_REL_PATH, "config"), "unicosAssistant", key, fallback);
}

// A file of the config folder without its white space, or "" if it cannot be read.
string unicosAssistant_readConfigFile(string name)
{
  string text, path = getPath(CONFIG_REL_PATH, name);
  // Naming the encoding drops the byte order mark that some editors write.
  if (path == "" || !fileToString(path, text, "UTF8"))
    return "";
  strreplace(text, "\r", "");
  strreplace(text, "\n", "");
  strreplace(text, "\t", "");
  strreplace(text, " ", "");
  return text;
}

// Empty if there is none, or if it is too short to be a secret.
string unicosAssistant_readToken()
{
  string token = unicosAssistant_readConfigFile(unicosAssistant_setting("tokenFile", "unicosAssistant.token"));
  return strlen(token) >= 16 ? token : "";
}
