<?xml version="1.0" encoding="UTF-8"?>
<component>
  <name>unicosAssistant</name>
  <version>0.2.0</version>
  <date>30/12/2026</date>
  <description>Read-only access to UNICOS devices for UNICOS Assistant</description>
  <required_pvss_version>3.18</required_pvss_version>
  <required_installer_version>9.1.3</required_installer_version>
  <preinit>./config/unicosAssistant.preinit</preinit>
  <config>./config/unicosAssistant.config</config>
  <postInstall>./config/unicosAssistant.postInstall</postInstall>
  <delete>./config/unicosAssistant.delete</delete>
  <file>./unicosAssistant.xml</file>
  <file>./scripts/libs/unicosAssistant/catalogue.ctl</file>
  <file>./scripts/libs/unicosAssistant/devices.ctl</file>
  <file>./scripts/libs/unicosAssistant/endpoints.ctl</file>
  <file>./scripts/libs/unicosAssistant/history.ctl</file>
  <file>./scripts/libs/unicosAssistant/listener.ctl</file>
  <file>./scripts/libs/unicosAssistant/menu.ctl</file>
  <file>./scripts/libs/unicosAssistant/reading.ctl</file>
  <file>./scripts/libs/unicosAssistant/scanning.ctl</file>
  <file>./scripts/libs/unicosAssistant/settings.ctl</file>
  <file>./scripts/libs/unicosAssistant/unicos.ctl</file>
  <file>./scripts/libs/unicosAssistant/values.ctl</file>
  <file>./scripts/unicosAssistant/selfTest.ctl</file>
  <file>./scripts/unicosAssistant/server.ctl</file>
</component>
