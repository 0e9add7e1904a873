team-barred-role = Mit deiner Rolle kannst du diese Anfrage sehen, aber nicht entscheiden.
team-barred-own-request = Dein eigener Agent hat angefragt; freigeben muss jemand anderes.
team-barred-not-named = Die Regel nennt andere Personen für die Freigabe.
team-barred-already-approved = Du hast freigegeben. Die Anfrage wartet auf die anderen.
team-lacks-admin = Das darf nur ein Admin des Bereichs.
team-lacks-approver = Das darf nur, wer im Bereich freigeben darf.
team-ask-admins = Wende dich an { $admins }.
team-ask-operator = Er hat keinen Admin; wende dich an die Person, die Sayso betreibt.
