relay-still-waiting = Dieser Aufruf wartet auf die Freigabe des Nutzers und wurde nicht ausgeführt. Wiederhole denselben Aufruf mit denselben Argumenten, um weiter zu warten: Er läuft einmal, sobald der Nutzer ihn freigegeben hat. Umgehe das nicht.
relay-replaced = Ein identischer Aufruf hat diesen abgelöst, daher wurde dieser nicht ausgeführt. Der andere wartet auf die Freigabe des Nutzers und läuft einmal.
relay-progress = Wartet auf Freigabe in Sayso
relay-question = Sayso: Darf { $tool } mit diesen Argumenten laufen? Du kannst auch auf einem gekoppelten Gerät antworten.
