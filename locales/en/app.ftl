pending-waiting =
    { $count ->
        [one] { $count } request waiting
       *[other] { $count } requests waiting
    }
