pending-waiting = 요청 { $count }건 대기 중
