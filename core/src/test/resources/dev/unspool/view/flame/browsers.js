import { createRequire } from "node:module";

// The driver for Firefox is not among the exports of its module.
const playwright = createRequire(import.meta.url)("playwright-core");

/** A fresh profile that talks to nobody. */
const FIREFOX_PREFERENCES = {
  "app.normandy.enabled": false,
  "app.update.enabled": false,
  "browser.region.network.url": "",
  "browser.region.update.enabled": false,
  "browser.topsites.contile.enabled": false,
  "dom.push.connection.enabled": false,
  "extensions.blocklist.enabled": false,
  "extensions.systemAddon.update.enabled": false,
  "network.captive-portal-service.enabled": false,
  "network.dns.disabled": true,
  "network.trr.mode": 5,
  "services.settings.server": "data:,#remote-settings-dummy/v1",
  "toolkit.telemetry.enabled": false,
  "toolkit.telemetry.server": "",
  "toolkit.telemetry.unified": false,
  "ui.prefersReducedMotion": 1,
};

/** Debian's "chromium" or "firefox-esr". The latter is driven through WebDriver BiDi. */
export function launch(name) {
  const executablePath = `/usr/bin/${name}`;
  return name === "chromium"
    ? playwright.chromium.launch({ executablePath, args: ["--disable-background-networking"] })
    : playwright._bidiFirefox.launch({
        executablePath,
        firefoxUserPrefs: FIREFOX_PREFERENCES,
        env: { ...process.env, MOZ_REMOTE_SETTINGS_DEVTOOLS: "1" }, // or that server is not taken
      });
}
