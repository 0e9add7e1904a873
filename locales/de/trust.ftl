### Model-translated from English.

## What each scope lets through

trust-scope-once = Einmal
trust-scope-batch = Ein Stapel
trust-scope-kind = Diese Art
trust-scope-task = Diese Aufgabe
trust-scope-time = Auf Zeit
trust-scope-project = Immer, hier
trust-scope-everywhere = Immer, überall
trust-ends-once = Nur dieser Aufruf läuft. Der nächste fragt wieder.
trust-ends-batch = Jeder Aufruf läuft einmal, und nur genau wie gezeigt.
trust-ends-kind = Alles andere fragt weiterhin. Endet mit dem Zug des Agenten, einer neuen Eingabe oder nach einer Stunde.
trust-ends-task = Kritische Schritte fragen weiterhin, ebenso andere entfernte Änderungen und Werkzeuge. Endet mit dem Zug des Agenten, einer neuen Eingabe oder nach einer Stunde.
trust-ends-time = Kritische Schritte fragen weiterhin. Gilt in dieser Sitzung, auch über neue Eingaben hinweg, bis die Zeit um ist.
trust-ends-project = Speichert dies in deiner Richtlinie. Was darauf passt, läuft in diesem Projekt ungefragt, bis du es entfernst.
trust-ends-everywhere = Speichert dies in deiner Richtlinie. Was darauf passt, läuft in jedem Projekt ungefragt, bis du es entfernst.
trust-lets-through = Läuft ohne Nachfrage
trust-local = Schritte auf diesem Rechner, auch unbekannte Programme und Skripte, Installationen, Änderungen außerhalb des Projekts und das Lesen von Webseiten
trust-effect-write = Dateien außerhalb des Projekts ändern
trust-effect-run = Inline-Skripte und Code von außerhalb des Projekts ausführen
trust-effect-git = Prüfungen des Repositorys überspringen
trust-effect-install = Neue Abhängigkeiten installieren
trust-effect-network = Webseiten lesen und Server auf diesem Rechner aufrufen
trust-effect-system = Prozesse beenden und Einstellungen dieses Rechners ändern
trust-effect-unknown = Unbekannte Programme und Skripte ausführen
trust-kind-program = { $name } mit beliebigen Argumenten ausführen
trust-kind-tool = Das Werkzeug { $name } mit beliebigen Argumenten aufrufen
trust-kind-read = { $name } lesen
trust-kind-change = { $name } ändern
trust-kind-critical = { $step } (kritisch)
trust-kind-site = Von { $name } abrufen
trust-kind-remote = „{ $name }“ erneut in { $folder } ausführen
trust-kind-sandbox = Außerhalb der Sandbox des Agenten laufen

## Choosing a scope

trust-open-task = Vertrauen…
trust-open = Anders freigeben…
trust-how-far = Freigeben für
trust-how-long = Wie lange
trust-approve-once = Einmal freigeben
trust-approve-kind = Art freigeben
trust-approve-task = Aufgabe freigeben
trust-approve-for = Für { $length } freigeben
trust-approve-always = Speichern, freigeben
trust-hold-task = Aufgabe freigeben: halten
trust-held-denial = Du hast das schon abgelehnt
trust-held-denial-detail = Der Agent greift erneut nach demselben Ziel, vielleicht auf anderem Weg.

## Batches

trust-siblings = { $count } Aufrufe in derselben Antwort
trust-siblings-review = { $count } mehr prüfen
trust-sibling-own = Der Aufruf oben
trust-sibling-runs = Enthalten
trust-sibling-left-out = Ausgelassen: wird abgelehnt
trust-sibling-asks = Fragt einzeln nach
trust-sibling-open = Öffnen, um ihn aufzunehmen
trust-approve-several = { $count } freigeben
trust-deny-several = { $count } ablehnen
trust-select = Auswählen
trust-select-all = Alle auswählen
trust-select-one = Aufnehmen
trust-select-deny-only = Nur in eine Ablehnung. Freigabe nur einzeln.
trust-selected = { $count } ausgewählt
trust-siblings-changed = Die folgenden Aufrufe haben sich geändert. Sieh sie dir noch einmal an und antworte dann.

## Sessions

trust-all-sessions = Alle Sitzungen
trust-why-policy = Aus deiner Richtlinie
trust-why-typed = Als /{ $mode } eingegeben
trust-why-chosen = Auf einem Gerät gewählt
trust-why-all = Für alle Sitzungen gewählt
trust-why-project = Die Richtlinie des Projekts ist strenger
trust-mode-strict = Alles von Hand freigeben.
trust-mode-safe = Nur Lesen läuft durch, und was deine Erlauben-Regeln nennen.
trust-mode-normal = Lesen und Routine laufen durch.
trust-mode-open = Alles läuft durch, außer Kritischem und was eine Regel anhält.
trust-mode = Modus
trust-set-mode = Modus setzen
trust-until-ended = Bis ich es beende
trust-end-mode = Beenden
trust-grant = Erlauben
trust-start-grant = Erlaubnis starten
trust-grant-for-all = Kritische Schritte fragen weiterhin. Jede jetzt offene Sitzung erhält eine eigene Erlaubnis.
trust-grants-suspended = In diesem Modus bewirken Erlaubnisse nichts.
trust-revoke = Widerrufen
trust-revoke-all = Alles widerrufen
trust-scoped = { $state }: { $scope }
trust-granted = Erlaubt: { $scope }

## Away and pause

trust-away = Abwesend
trust-go-away = Jetzt starten
trust-away-on = Du bist abwesend
trust-away-detail = Was nachfragen würde, wird sofort abgelehnt, und Agenten machen mit anderem weiter. Danach bekommst du eine Übersicht.
trust-back = Bin zurück
trust-pause = Pause
trust-start-pause = Sayso pausieren
trust-pause-on = Sayso ist pausiert
trust-pause-detail = Die eigenen Rückfragen der Agenten entscheiden. Ablehnen-Regeln gelten weiter. Sayso fragt weiterhin für Agenten ohne Rückfragen und für Sitzungen, die auf sicher oder streng gesetzt sind.
trust-resume = Fortsetzen
trust-digest = Während du weg warst
trust-digest-passed = { $count } durchgelassen
trust-digest-denied =
    { $count ->
        [one] { $count } brauchte dich und wurde abgelehnt
       *[other] { $count } brauchten dich und wurden abgelehnt
    }
trust-digest-blocked = { $count } blockiert
trust-digest-nothing = Nichts hat dich gebraucht.
trust-digest-times = { $count }×
trust-digest-more = und { $count } weitere
trust-digest-read = Verstanden
trust-away-over = Deine Abwesenheit ist vorbei
trust-away-usage = Sag, wie lange, höchstens 30 Tage, etwa /away 8h.
trust-not-shown = Hier nicht gezeigt, fragen daher einzeln nach: { $count }
trust-tap-to-leave-out = Tippe auf eine Zahl, um den Aufruf auszulassen. Er wird abgelehnt.
trust-away-end = /back beendet es.
trust-minutes = { $count } Min.
trust-not-away = Du warst nicht abwesend.

## Shortcuts

trust-key-scopes = Für die Aufgabe freigeben oder Umfang wählen
trust-key-siblings = Die folgenden Aufrufe prüfen
trust-key-select = Karte auswählen, um mehrere zu beantworten
