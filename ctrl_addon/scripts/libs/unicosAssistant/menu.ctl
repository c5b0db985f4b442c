// "Ask the assistant", for a widget's menu. This runs in the operator's UI manager.

#uses "unicosAssistant/settings.ctl"

// After this time the command is ended, so that a side panel which hangs holds up no widget's script.
const int UNICOSASSISTANT_COMMAND_MILLISECONDS = 30000;

// For a widget's right-click script, where there is no menu to add an entry to.
void unicosAssistant_popUp(string alias, string reference = "")
{
  int answer;
  popupMenu(makeDynString("PUSH_BUTTON, Ask the assistant, 1, 1"), answer);
  if (answer == 1)
    unicosAssistant_ask(alias, reference);
}

// `reference` is the widget's name in its panel, needed only to hide the others.
// The command inherits this manager's desktop, and so finds the side panel of the same login.
bool unicosAssistant_ask(string alias, string reference = "")
{
  string picture = tmpnam() + ".png";
  int outcome = -1;
  try
  {
    unicosAssistant_savePicture(picture, unicosAssistant_setting("hideOthers", 0) ? reference : "");
    dyn_string arguments = makeDynString("show");
    if (getFileSize(picture) > 0)
      dynAppend(arguments, "--picture=" + picture);
    dynAppend(arguments, "--");
    dynAppend(arguments, alias);
    // Only this form of system() passes spaces and Unicode on unchanged. No shell reads the alias.
    outcome = system(makeMapping("program", unicosAssistant_setting("program", "unicos-assistant"), "arguments",
        arguments, "timeout", UNICOSASSISTANT_COMMAND_MILLISECONDS));
  }
  finally
  {
    remove(picture);
  }
  if (outcome != 0)
    DebugN("unicosAssistant: the side panel did not take the question. Is it running in this login?");
  return outcome == 0;
}

// With a reference, all other shapes are hidden meanwhile. That blanks a live panel for a moment.
void unicosAssistant_savePicture(string path, string reference)
{
  dyn_string hidden, visible;
  if (reference != "")
    visible = getShapes(myModuleName(), myPanelName(), "visible", true);
  try
  {
    for (int i = 1; i <= dynlen(visible); i++)
    {
      if (visible[i] == reference || strpos(visible[i], reference + ".") == 0)
        continue;
      dynAppend(hidden, visible[i]);
      setValue(visible[i], "visible", false);
    }
    setValue(myModuleName() + "." + myPanelName() + ":", "imageToFile", path);
  }
  finally
  {
    for (int i = 1; i <= dynlen(hidden); i++)
      setValue(hidden[i], "visible", true);
  }
}
