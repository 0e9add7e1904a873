### Model-translated from English.

standing-pending = Wartet auf eine Antwort.
standing-approved = Auf { $device } freigegeben{ $reach }.
standing-edited = Auf { $device } bearbeitet und freigegeben{ $reach }.
standing-denied = Auf { $device } abgelehnt.
standing-expired = Abgelaufen: Niemand hat rechtzeitig geantwortet.
standing-withdrawn = Zurückgezogen: Der Agent wartet nicht mehr.
standing-answered-at-terminal = Direkt beim Agenten beantwortet.
standing-some-device = einem Gerät

## How far an approval reached: the `$reach` above

standing-for-batch = , samt folgenden Aufrufen
standing-for-kind = , für diese Art von Schritt in der Aufgabe
standing-for-task = , für die ganze Aufgabe
standing-for-time = , für eine Weile
standing-for-project = , dauerhaft in diesem Projekt
standing-for-everywhere = , dauerhaft und überall

## What happened next

sequel-ran = { $standing } Es wurde ausgeführt.
sequel-failed = { $standing } Es wurde ausgeführt und ist fehlgeschlagen.
sequel-ran-anyway = { $standing } Es wurde trotzdem ausgeführt: Es war schon direkt beim Agenten freigegeben worden.
sequel-held-back = { $standing } Die Antwort blieb wirkungslos: Der Aufruf war beendet oder hatte sich geändert.
sequel-delivered = { $standing } Dem Agenten zugestellt.
sequel-undelivered = { $standing } Noch nicht zugestellt.
sequel-practice = { $standing } Es war eine Übung, daher wurde nichts ausgeführt.

## The API's problems, by code

problem-not-paired = Dieses Gerät ist nicht gekoppelt oder wurde entfernt. Führe `sayso pair` aus, um es zu koppeln.
problem-wrong-code = Dieser Code ist falsch, verbraucht oder abgelaufen. `sayso pair` gibt dir einen neuen.
problem-too-many-attempts = Zu viele falsche Codes. Warte eine Minute und versuche es erneut.
problem-wrong-digest = Die Antwort passt nicht zu dieser Anfrage. Lies die Anfrage noch einmal.
problem-silent-gate = Der Rechner des Agenten antwortet nicht. Prüfe, ob er wach ist und Sayso dort läuft, und versuche es noch einmal.
problem-already-settled = Das war schon erledigt.
problem-not-found = Das gibt es nicht mehr.
too-late = Zu spät. { $standing }
