### Pairing, devices and turning on notifications.

pair-heading = Your agents ask. You say so.
pair-instruction = To pair this browser, run this where Sayso is installed, then open its link or type its code.
pair-code = Pairing code
pair-device-name = Name of this device
pair-submit = Pair
pair-working = Pairing…
pair-revoked = This browser is no longer paired.
pair-browser = Browser
pair-browser-on = { $browser } on { $system }

## Devices

devices-intro = Each of these can see and answer every request.
devices-terminal = Terminal
devices-current = This device
devices-paired = Paired { $when }
devices-seen = Last seen { $when }
devices-revoke = Revoke
devices-revoke-named = Revoke { $name }
devices-confirm = Yes, revoke
devices-invite = Pair another device
devices-invitation = Open this link on the other device, or type the code there. It works once.

## Notifications

push-title = Notifications
push-welcome = Paired. Now make sure that Sayso can reach you.
push-off = Get a notification when a request waits, even with Sayso closed.
push-on = This device is notified when a request waits.
push-turn-on = Turn on notifications
push-turn-off = Turn off
push-test = Send a test
push-test-sent = A test is on its way. Did it arrive?
push-arrived = It arrived
push-missing = Nothing came
push-missing-advice = Check Focus or Do Not Disturb, and that the system lets this app or browser notify you.
push-ready = All set. A practice request shows how answering works; nothing runs.
push-practice = Try a practice request
push-done = Not now
push-dismissed = Notifications were not allowed.
push-refused = This browser could not subscribe: { $why }
push-obstacle-insecure = Notifications need an HTTPS address. Run “sayso pair --help” for the ways to get one.
push-obstacle-install = An iPhone or iPad notifies only apps on its Home Screen. Add Sayso there, and pair it again.
push-obstacle-unsupported = This browser cannot take notifications. Telegram can: run “sayso pair --telegram”.
push-obstacle-blocked = Notifications are blocked for Sayso. Allow them in the browser's or the system's settings.
push-device-on = Notifications on
push-device-off = Notifications off
push-device-sent = Last notified { $when }
push-device-failed = The last notification failed { $when }. { $why }
push-install-heading = Add Sayso to your Home Screen
push-install-why = Only there can it notify you.
push-install-share = Tap Share, in Safari's toolbar or its menu.
push-install-add = Tap Add to Home Screen.
push-install-open = Open Sayso from there.
push-install-code = If it asks for a code, type this one. It lasts five minutes.
push-install-skip = Use it in this browser, without notifications
