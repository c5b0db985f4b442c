// The add-on's manager: a read-only JSON service. openapi.yaml is its contract.

#uses "CtrlHTTP"
#uses "unicosAssistant/endpoints.ctl"
#uses "unicosAssistant/listener.ctl"

const int PROTOCOL = 1;
const string PREFIX = "/assistant/v1/";

string g_token;
bool g_isSecure;

main()
{
  string problem = start();
  if (problem != "")
  {
    DebugN("unicosAssistant: not started: " + problem);
    // Only the end of the manager closes a port that is already open.
    exit(1);
  }
}

// Why the service must not run, or "" once it does.
string start()
{
  g_token = unicosAssistant_readToken();
  if (g_token == "")
    return "put a token of 16 characters or more in config/unicosAssistant.token";
  g_isSecure = unicosAssistant_securePort() != 0;
  string problem = g_isSecure ? unicosAssistant_certificateProblem() : "";
  if (problem != "")
    return problem;
  bool isListed = unicosAssistant_refreshCatalogue();
  if (httpServer(false, unicosAssistant_plainPort(), unicosAssistant_securePort()) != 0)
    return "its port could not be opened";
  hideBuiltInFolders();
  problem = unicosAssistant_setting("checkFolders", 1) ? unicosAssistant_folderProblem() : "";
  if (problem != "")
    return problem + ". See checkFolders in the add-on's README";
  dyn_string queries = makeDynString("health", "aliases", "active-alarms", "master", "parents", "children", "alarms",
      "type", "front-end-status", "device-status", "history");
  for (int i = 1; i <= dynlen(queries); i++)
    httpConnect("onQuery", PREFIX + queries[i], "application/json");
  httpConnect("onDocument", PREFIX + "devices", "application/json");
  httpConnect("onDocument", PREFIX + "scan", "application/json");
  startThread("unicosAssistant_keepCatalogueFresh", isListed);
  return "";
}

// The manual has no switch for these folders, and does not say whether a route wins over a file, or
// whether permissions hold without a login. So both are used, and start() then tries the result.
void hideBuiltInFolders()
{
  // An exact route is matched before a pattern, so this one takes everything but the endpoints.
  httpConnect("onAnythingElse", "*", "application/json");
  httpConnect("onAnythingElse", "/", "application/json");
  dyn_string folders = unicosAssistant_builtInFolders();
  for (int i = 1; i <= dynlen(folders); i++)
    httpSetPermission(folders[i], makeMapping("denyUsers", "*"));
}

dyn_string onAnythingElse()
{
  return reply(unicosAssistant_refusal("404 Not Found", "no such endpoint"));
}

dyn_string onQuery(dyn_string names, dyn_string values, string user, string ip, dyn_string headerNames,
    dyn_string headerValues, int connection)
{
  mapping refusal = refusalOf(ip, headerNames, headerValues);
  if (mappinglen(refusal) > 0)
    return reply(refusal);
  mapping request;
  for (int i = 1; i <= dynlen(names); i++)
    request[names[i]] = values[i];
  return reply(answer(connection, request));
}

dyn_string onDocument(blob content, string user, string ip, dyn_string headerNames, dyn_string headerValues,
    int connection)
{
  mapping refusal = refusalOf(ip, headerNames, headerValues);
  if (mappinglen(refusal) > 0)
    return reply(refusal);
  mapping request;
  try
  {
    // The documented way from a blob's bytes to a string.
    string text;
    base64Decode(base64Encode(content), text);
    request = jsonDecode(text);
  }
  catch
  {
    request = makeMapping();
  }
  if (mappinglen(request) == 0)
    return reply(unicosAssistant_refusal("400 Bad Request", "send a JSON object"));
  return reply(answer(connection, request));
}

// Empty if the client may be answered.
mapping refusalOf(string ip, dyn_string headerNames, dyn_string headerValues)
{
  if (!g_isSecure && !unicosAssistant_isLoopback(ip))
    return unicosAssistant_refusal("426 Upgrade Required", "other machines are answered over HTTPS only");
  if (!hasToken(headerNames, headerValues))
    return unicosAssistant_refusal("401 Unauthorized", "wrong token");
  return makeMapping();
}

bool hasToken(dyn_string headerNames, dyn_string headerValues)
{
  for (int i = 1; i <= dynlen(headerNames); i++)
  {
    if (strtolower(headerNames[i]) == "authorization")
      return isSame(headerValues[i], "Bearer " + g_token);
  }
  return false;
}

// Takes as long wherever the first difference lies.
bool isSame(string offered, string wanted)
{
  if (strlen(offered) != strlen(wanted))
    return false;
  int differences = 0;
  for (int i = 0; i < strlen(wanted); i++)
    differences += offered[i] != wanted[i];
  return differences == 0;
}

mapping answer(int connection, mapping request)
{
  try
  {
    dyn_string address = strsplit(httpGetURI(connection), "?");
    dyn_string steps = strsplit(address[1], "/");
    string problem = unicosAssistant_catalogueProblem();
    if (problem != "")
      return unicosAssistant_refusal("502 Bad Gateway", problem);
    return unicosAssistant_answer(steps[dynlen(steps)], request);
  }
  catch
  {
    DebugN("unicosAssistant:", getLastException());
    return unicosAssistant_refusal("500 Internal Server Error", "the request failed; see the data server's log");
  }
}

dyn_string reply(mapping fields)
{
  if (mappingHasKey(fields, "error"))
    return makeDynString(jsonEncode(makeMapping("protocol", PROTOCOL, "error", fields["error"])),
        "Status: " + fields["httpStatus"]);
  fields["protocol"] = PROTOCOL;
  fields["system"] = g_unicosAssistant_system;
  fields["taken_at"] = getCurrentTime();
  fields["hierarchy"] = unicosAssistant_knowsHierarchy();
  return makeDynString(jsonEncode(fields));
}
