// Chooses the ports, and checks that listening on them gives nothing away.

#uses "unicosAssistant/settings.ctl"

// The HTTPS port, or 0 if the site has turned HTTPS off.
int unicosAssistant_securePort()
{
  return unicosAssistant_setting("securePort", 8472);
}

// The HTTP port. It is closed while HTTPS is on: it would only redirect, after a console had
// already sent the token in clear.
int unicosAssistant_plainPort()
{
  return unicosAssistant_securePort() == 0 ? unicosAssistant_setting("port", 8471) : 0;
}

// Over plain HTTP only this machine is answered, such as the end of a tunnel or a TLS proxy.
bool unicosAssistant_isLoopback(string ip)
{
  return ip == "::1" || strpos(ip, "127.") == 0 || strpos(ip, "::ffff:127.") == 0;
}

// Why the project's certificate cannot protect the token, or "" if nothing is known against it.
string unicosAssistant_certificateProblem()
{
  string certificate = unicosAssistant_readConfigFile("certificate.pem");
  if (certificate == "" || getPath(CONFIG_REL_PATH, "privkey.pem") == "")
    return "HTTPS needs this server's config/certificate.pem and config/privkey.pem";
  // New projects all get the same sample certificate, issued to the vendor's host. In base64 that
  // name has three spellings, depending on where it starts.
  string vendor = "www.etm.at";
  for (int start = 0; start < 3; start++)
  {
    if (strpos(certificate, base64Encode(substr(vendor, start, (strlen(vendor) - start) / 3 * 3))) >= 0)
      return "config/certificate.pem is the vendor's sample, which every project shares. Replace it and " +
          "config/privkey.pem with this server's own";
  }
  return "";
}

// The URL patterns of the folders that WinCC OA's HTTP server gives to anybody who can connect.
dyn_string unicosAssistant_builtInFolders()
{
  return makeDynString("/pictures/*", "/images/*", "/colorDB/*", "/xml/*", "/nls/*", "/bin/*", "/data/*", "/log/*",
      "/panels/*", "/scripts/*");
}

// Asks this manager's own server for the project's log, without the token. The result is "" only
// if the server refused it.
string unicosAssistant_folderProblem()
{
  // A 404 for a file that does not exist would prove nothing.
  if (getPath(LOG_REL_PATH, "PVSS_II.log") == "")
    return "there is no log/PVSS_II.log with which to check that the project's folders are not served";
  int securePort = unicosAssistant_securePort();
  string server = securePort != 0 ? "https://127.0.0.1:" + securePort :
      "http://127.0.0.1:" + unicosAssistant_plainPort();
  mapping result;
  // The certificate is issued to the host's name, and this request carries no secret.
  netGet(server + "/log/PVSS_II.log", result, makeMapping("ignoreSslErrors", ""));
  int status = result.value("httpStatusCode", 0);
  if (status == 401 || status == 403 || status == 404)
    return "";
  if (status == 200)
    return "this WinCC OA serves the project's folders, such as /log, without the token";
  return "it could not be checked that the project's folders are not served (HTTP status " + status + ")";
}
