### Model-translated from English.

pair-heading = Deine Agenten fragen. Du entscheidest.
pair-instruction = Um diesen Browser zu koppeln, führe das dort aus, wo Sayso installiert ist. Öffne dann den Link oder gib den Code ein.
pair-code = Kopplungscode
pair-device-name = Name dieses Geräts
pair-submit = Koppeln
pair-working = Wird gekoppelt…
pair-revoked = Dieser Browser ist nicht mehr gekoppelt.
pair-browser = Browser
pair-browser-on = { $browser } unter { $system }

## Devices

devices-intro = Jedes dieser Geräte kann alle Anfragen sehen und beantworten.
devices-terminal = Terminal
devices-current = Dieses Gerät
devices-paired = Gekoppelt { $when }
devices-seen = Zuletzt gesehen { $when }
devices-revoke = Entfernen
devices-revoke-named = { $name } entfernen
devices-confirm = Ja, entfernen
devices-invite = Weiteres Gerät koppeln
devices-invitation = Öffne diesen Link auf dem anderen Gerät oder gib dort den Code ein. Er gilt einmal.

## Notifications

push-title = Mitteilungen
push-welcome = Gekoppelt. Sorge jetzt dafür, dass Sayso dich erreicht.
push-off = Erhalte eine Mitteilung, wenn eine Anfrage wartet, auch wenn Sayso geschlossen ist.
push-on = Dieses Gerät wird benachrichtigt, wenn eine Anfrage wartet.
push-turn-on = Mitteilungen einschalten
push-turn-off = Ausschalten
push-test = Test senden
push-test-sent = Ein Test ist unterwegs. Ist er angekommen?
push-arrived = Angekommen
push-missing = Nichts kam an
push-missing-advice = Prüfe „Fokus“ oder „Nicht stören“ und ob das System dieser App oder diesem Browser Mitteilungen erlaubt.
push-ready = Alles bereit. Eine Übungsanfrage zeigt, wie du antwortest; dabei wird nichts ausgeführt.
push-practice = Übungsanfrage ausprobieren
push-done = Nicht jetzt
push-dismissed = Mitteilungen wurden nicht erlaubt.
push-refused = Dieser Browser konnte sich nicht anmelden: { $why }
push-obstacle-insecure = Mitteilungen brauchen eine HTTPS-Adresse. „sayso pair --help“ zeigt, wie du eine bekommst.
push-obstacle-install = Ein iPhone oder iPad benachrichtigt nur Apps auf dem Home-Bildschirm. Füge Sayso dort hinzu und kopple es erneut.
push-obstacle-unsupported = Dieser Browser kann keine Mitteilungen empfangen. Telegram kann es: Führe „sayso pair --telegram“ aus.
push-obstacle-blocked = Mitteilungen sind für Sayso blockiert. Erlaube sie in den Einstellungen des Browsers oder des Systems.
push-device-on = Mitteilungen an
push-device-off = Mitteilungen aus
push-device-sent = Zuletzt benachrichtigt { $when }
push-device-failed = Die letzte Mitteilung ist { $when } fehlgeschlagen. { $why }
push-install-heading = Füge Sayso zum Home-Bildschirm hinzu
push-install-why = Nur dort kann es dich benachrichtigen.
push-install-share = Tippe in Safaris Symbolleiste oder Menü auf „Teilen“.
push-install-add = Tippe auf „Zum Home-Bildschirm“.
push-install-open = Öffne Sayso von dort.
push-install-code = Fragt es nach einem Code, gib diesen ein. Er gilt fünf Minuten.
push-install-skip = In diesem Browser ohne Mitteilungen verwenden
