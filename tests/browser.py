"""A real Chromium, which reaches nothing but this machine."""

import shutil
from contextlib import asynccontextmanager

from playwright.async_api import async_playwright, expect

from tests.fakes.redis_server import need

# Only the last list of features counts, so this repeats Playwright's own.
PLAYWRIGHTS = (
    "AimEnabled,AvoidCorsURLLoaderRestartOnRedirect,AvoidUnnecessaryBeforeUnloadCheckSync,"
    "DestroyProfileOnBrowserClose,HttpsFirstBalancedModeAutoEnable,HttpsUpgrades,LensOverlay,MediaRouter,"
    "NetworkTimeServiceQuerying,OptimizationHints,PaintHolding,PreconnectToSearch,"
    "SuppressFullscreenFromUnfocusedView,ThirdPartyStoragePartitioning"
)
# The toolbar's own pages and a spare process, which cost more than the page under test.
UNSEEN = (
    "InitialWebUI,PreloadTopChromeWebUI,SpareRendererForSitePerProcess,WebUIOmniboxAimPopup,"
    "WebUIOmniboxPopup,WebUIReloadButton"
)
FLAGS = [
    "--disable-background-networking",
    "--disable-component-update",
    f"--disable-features={PLAYWRIGHTS},{UNSEEN}",
    "--disable-gpu",
    "--disable-software-rasterizer",
    "--host-resolver-rules=MAP localhost 127.0.0.1, MAP * ~NOTFOUND, EXCLUDE 127.0.0.1",
]

expect.set_options(timeout=60_000)


@asynccontextmanager
async def chromium(*flags):
    path = shutil.which("chromium") or shutil.which("chromium-browser") or shutil.which("google-chrome")
    need(path, "Chromium")
    async with (
        async_playwright() as playwright,
        await playwright.chromium.launch(executable_path=path, args=[*FLAGS, *flags]) as browser,
    ):
        yield browser
