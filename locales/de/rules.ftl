### The Rules screen: suggestions, the builder and versions.

screens-rules = Regeln
problem-conflict = Die Richtlinie wurde inzwischen geändert, daher wurde nichts gespeichert.

## The list

rules-new = Neue Regel
rules-yours = Deine Regeln ({ $count })
rules-order = Ablehnen geht vor Fragen, Fragen vor Erlauben. Die Reihenfolge ist egal.
rules-empty = Noch keine Regeln
rules-empty-detail = Vorerst entscheidet der Modus. Aus deinen Antworten entstehen hier Vorschläge.
rules-search = Suchen
rules-saved = Gespeichert. Gilt ab dem nächsten Aufruf.
rules-draft = Noch nicht gespeichert
rules-continue = Weiter bearbeiten
rules-broken = Regeln lassen sich hier erst ändern, wenn die Datei korrigiert oder eine Version wiederhergestellt ist.
rules-mode-strict = Streng
rules-mode-safe = Sicher
rules-mode-normal = Normal
rules-mode-open = Offen
rules-mode-follows = Kein eigener Modus
rules-mode-save = Modus ändern

## Suggestions

rules-suggestions = Vorschläge aus deinen Antworten
rules-approved =
    { $count ->
        [one] Einmal freigegeben, nie abgelehnt
       *[other] { $count }-mal freigegeben, nie abgelehnt
    }
rules-denied =
    { $count ->
        [one] Einmal abgelehnt, nie freigegeben
       *[other] { $count }-mal abgelehnt, nie freigegeben
    }
rules-spares =
    { $count ->
        [one] hätte { $count } Nachfrage erspart
       *[other] hätte { $count } Nachfragen erspart
    }
rules-accept = Übernehmen
rules-adjust = Anpassen
rules-dismiss = Verwerfen
rules-accepted = Regel hinzugefügt
rules-dismissed = Wird nicht mehr vorgeschlagen
rules-undo = Rückgängig

## A rule as a sentence

rules-sentence = Einen Aufruf { $verb }, wenn { $conditions }.
rules-sentence-except = Einen Aufruf { $verb }, wenn { $conditions }, aber nicht, wenn { $exceptions }.
rules-sentence-up-to = Das gilt bis zum Risiko { $risk }.
rules-verb-allow = erlauben
rules-verb-ask = zur Freigabe vorlegen
rules-verb-deny = ablehnen
rules-and = { $first } und { $second }
rules-or = { $first } oder { $second }
rules-either = { $first } oder { $second }
rules-not = nicht gilt, dass ({ $conditions })
rules-brackets = ({ $conditions })
rules-if-command = der Befehl mit { $values } beginnt
rules-if-directory = er in { $values } arbeitet
rules-if-tool = das Tool { $values } ist
rules-if-server = der Server { $values } ist
rules-if-effect = die Wirkung { $values } ist
rules-if-project = das Projekt in { $values } liegt
rules-if-agent = der Agent { $values } ist
rules-if-tool_type = die Tool-Art { $values } ist
rules-if-target = das Ziel { $values } ist
rules-if-risk-at-most = das Risiko höchstens { $values } ist
rules-if-risk-at-least = das Risiko mindestens { $values } ist
rules-if-eq = { $name } gleich { $values } ist
rules-if-contains = in { $name } der Text { $values } vorkommt
rules-if-glob = { $name } zum Muster { $values } passt
rules-if-regex = { $name } einen Treffer für { $values } enthält
rules-if-lt = { $name } kleiner als { $values } ist
rules-if-le = { $name } höchstens { $values } ist
rules-if-gt = { $name } größer als { $values } ist
rules-if-ge = { $name } mindestens { $values } ist
rules-if-exists = { $name } angegeben ist
rules-if-missing = { $name } nicht angegeben ist

## The builder

rules-edit = Regel ändern
rules-back = Zurück zu den Regeln
rules-discard = Verwerfen
rules-conditions = Wenn all dies zutrifft
rules-vacancy = Bedingungen hierher ziehen
rules-palette = Antippen oder an die Stelle ziehen
rules-group-kind = Art der Gruppe
rules-move = { $name } verschieben
rules-move-up = Nach oben
rules-move-down = Nach unten
rules-moving-help = Die Pfeiltasten verschieben es nach oben und unten, auch in Gruppen hinein und aus ihnen heraus.
rules-moved = Jetzt in „{ $group }“, Position { $position }
rules-take-out = { $name } entfernen
rules-rivals = Ein Aufruf passt kaum zu zweien derselben Art zugleich.
rules-rivals-mend = Eines genügt
rules-suspended = Im strengen Modus sind Erlauben-Regeln ausgesetzt.
rules-details = Name, Notiz und Reichweite
rules-name = Name
rules-why = Notiz für dich und den Agenten
rules-up-to = Höchstes erlaubtes Risiko
rules-save = Regel speichern
rules-remove = Diese Regel löschen
rules-remove-confirm = Löschen
rules-lack-condition = Füge eine Bedingung hinzu, um die Folgen zu sehen.
rules-lack-filling = Eine Gruppe ist leer. Fülle oder entferne sie.
rules-lack-conflict = Wähle zuerst oben, was aus deinem Entwurf wird.
rules-conflict-changed = Diese Regel wurde anderswo geändert. Sie lautet jetzt:
rules-conflict-gone = Diese Regel wurde anderswo geändert oder gelöscht.
rules-conflict-kept = Dein Entwurf bleibt unten erhalten.
rules-conflict-replace = Ersetzen
rules-conflict-add = Meine als neue Regel

## Kinds of conditions

rules-kind-any = Eines von
rules-kind-all = Alle von
rules-kind-not = Keines von
rules-kind-command = Befehl
rules-kind-directory = Ordner
rules-kind-tool = Tool
rules-kind-server = Server
rules-kind-effect = Wirkung
rules-kind-risk = Risiko
rules-kind-argument = Argument
rules-kind-project = Projekt
rules-kind-agent = Agent
rules-kind-tool_type = Tool-Art
rules-kind-target = Ziel
rules-hint-command = Die ersten Wörter eines Befehls. Danach darf alles folgen.
rules-hint-directory = Ein Ordner samt Inhalt oder eine Datei. Ein relativer Pfad beginnt im Projekt.
rules-hint-tool = Der Name eines Tools beim Agenten oder MCP-Server. * steht für beliebigen Text.
rules-hint-server = Der Name eines MCP-Servers. * steht für beliebigen Text.
rules-hint-effect = Was ein Aufruf bewirkt, gleich mit welchem Tool.
rules-hint-risk = Beim Erlauben höchstens dieses Risiko, beim Fragen und Ablehnen mindestens.
rules-hint-argument = Ein Wert in der Eingabe des Aufrufs. 50 ist eine Zahl, "50" ist Text.
rules-hint-project = Das Projekt der Sitzung oder ein Ordner, der es enthält.
rules-hint-agent = Der Agent, von dem der Aufruf kommt.
rules-hint-tool_type = Für alle Agenten gleich.
rules-hint-target = Die Adresse, Option oder der Name neben einer Wirkung, etwa https://docs.rs/*
rules-type = Suchen oder selbst eingeben
rules-done =
    { $count ->
        [0] Fertig
        [1] Fertig
       *[other] Fertig ({ $count })
    }
rules-effect-read = Lesen
rules-effect-write = Schreiben
rules-effect-delete = Löschen
rules-effect-run = Code ausführen
rules-effect-git = Git-Änderung
rules-effect-install = Installieren
rules-effect-network = Netzzugriff
rules-effect-remote = entfernte Änderung
rules-effect-secret = Zugriff auf Geheimnisse
rules-effect-system = Systemänderung
rules-effect-unknown = unbekannt
rules-tool_type-shell = Shell
rules-tool_type-read = Dateien lesen
rules-tool_type-write = Dateien schreiben
rules-tool_type-fetch = Abrufen
rules-tool_type-web-search = Websuche
rules-tool_type-mcp = MCP
rules-tool_type-bookkeeping = interne Verwaltung
rules-tool_type-other = sonstige
rules-argument-path = Pfad des Arguments
rules-argument-test = Prüfung
rules-argument-value = Wert
rules-argument-more = Prüfung hinzufügen
rules-argument-fewer = Diese Prüfung entfernen
rules-test-eq = ist gleich
rules-test-contains = enthält
rules-test-glob = passt zu
rules-test-regex = Regex
rules-test-lt = ist kleiner als
rules-test-le = ist höchstens
rules-test-gt = ist größer als
rules-test-ge = ist mindestens
rules-test-exists = ist angegeben
rules-test-missing = fehlt

## Trials

rules-try = Ausprobieren
rules-try-type = Art des Aufrufs
rules-try-hint = Er wird nur beurteilt. Nichts wird ausgeführt.
rules-try-mcp = Gib Server, Tool und dann etwaige Argumente als JSON an.
rules-try-in = In { $path }
rules-verdict-allow = Geht durch
rules-verdict-ask = Fragt
rules-verdict-deny = Abgelehnt
rules-impact = Was sich geändert hätte
rules-impact-busy = Frühere Aufrufe werden neu beurteilt…
rules-impact-no-calls = Es gibt noch keine früheren Aufrufe zum Vergleich.
rules-impact-none = Kein Urteil ändert sich
rules-impact-looser =
    { $count ->
        [one] Lockerer bei { $count } Aufruf
       *[other] Lockerer bei { $count } Aufrufen
    }
rules-impact-tighter =
    { $count ->
        [one] Strenger bei { $count } Aufruf
       *[other] Strenger bei { $count } Aufrufen
    }
rules-impact-looked =
    { $count ->
        [one] Der letzte Aufruf wurde geprüft.
       *[other] Die letzten { $count } Aufrufe wurden geprüft.
    }
rules-impact-unjudged =
    { $count ->
        [one] { $count } davon ließ sich nicht neu beurteilen
       *[other] { $count } davon ließen sich nicht neu beurteilen
    }
rules-impact-unjudged-why = Der Verlauf enthält keine Geheimnisse oder langen Argumente, und Dateien können sich seither geändert haben.

## Versions

rules-versions = Versionen
rules-versions-detail = Änderungen ansehen und zurückgehen
rules-version = Version { $number }
rules-in-file = In der Datei
rules-in-force = Gilt
rules-did-not-load = Fehlerhaft
rules-restore = Diese Version wiederherstellen
rules-restore-title = Version { $number } wiederherstellen
rules-restore-changes = Was sich ändert
rules-restore-hint = Die jetzige Richtlinie bleibt als Version erhalten.
rules-restore-confirm = Wiederherstellen
