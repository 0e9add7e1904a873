import { defineConfig } from "@playwright/test";

if (!process.env.SAYSO_CHROMIUM) throw new Error("Run these tests with `npm run e2e`, which isolates them.");

const phone = { viewport: { width: 390, height: 844 }, isMobile: true, hasTouch: true };
const desktop = { viewport: { width: 1280, height: 800 } };

export default defineConfig({
  outputDir: "../test-results/run",
  fullyParallel: true,
  workers: 2,
  forbidOnly: Boolean(process.env.CI),
  reporter: "list",
  // Far above what a test needs, so that a loaded machine fails none.
  timeout: 120_000,
  expect: { timeout: 40_000 },
  use: {
    launchOptions: { executablePath: process.env.SAYSO_CHROMIUM, args: ["--disable-gpu"] },
    screenshot: "only-on-failure",
  },
  projects: [
    { name: "agents", testDir: "agents", use: phone },
    { name: "claude", testDir: "claude", use: phone },
    { name: "mcp", testDir: "mcp" },
    { name: "phone", testDir: "app", use: phone },
    { name: "desktop", testDir: "app", use: desktop, grep: /@both-sizes/ },
  ],
});
