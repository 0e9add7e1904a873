screens-servers = Server
servers-intro = Stufe jedes MCP-Tool einmal ein, dann fragen die harmlosen nicht mehr nach. Deine Regeln zum Nachfragen und Ablehnen gelten weiter.
servers-empty = Noch keine MCP-Tools
servers-empty-detail = Führe „sayso mcp wrap“ aus und starte deinen Client neu. Auch ein Tool, das ein Agent aufruft, erscheint hier.
servers-tools =
    { $count ->
        [one] { $count } Tool
       *[other] { $count } Tools
    }
servers-to-review = { $count } zu prüfen
servers-changed-count = { $count } geändert
servers-all = Alle Server
servers-mark-of = Einstufung von { $name }
servers-mark-none = Ungeprüft: fragt nach
servers-mark-read = Lesen: auch im sicheren Modus frei
servers-mark-sql = SQL: nur Lesen ist frei
servers-mark-routine = Routine: im normalen Modus frei
servers-mark-sensitive = Heikel: fragt ohne Freigabe nach
servers-mark-critical = Kritisch: fragt jedes Mal nach
servers-claims-read = Laut Server liest es nur.
servers-takes-sql = Es scheint SQL anzunehmen.
servers-suggest =
    { $count ->
        [one] { $count } Vorschlag eintragen
       *[other] { $count } Vorschläge eintragen
    }
servers-suggest-detail = Vorschläge beruhen auf den Angaben des Servers. Sieh sie durch, bevor du speicherst.
servers-save =
    { $count ->
        [one] { $count } Einstufung speichern
       *[other] { $count } Einstufungen speichern
    }
servers-saved = In deiner Richtlinie gespeichert.
servers-forget = Diesen Server vergessen
servers-forget-confirm = Seine Tools und ihre Einstufungen vergessen
servers-hooks-only = Nur über die Hooks eines Agenten gesehen. Die Definition ist unbekannt, eine Änderung fiele nicht auf.
servers-description = Angaben des Servers, ungeprüft
servers-details = Parameter
servers-cut = Ein Teil der Definition ist zu lang für die Anzeige.
servers-change = Was sich an der Definition geändert hat
servers-change-unknown = Die Definition ist nicht die geprüfte. Der Unterschied wurde nicht gespeichert.
servers-changed = Geändert: neu wählen
servers-review = Tools dieses Servers prüfen
