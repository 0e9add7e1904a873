pending-waiting = { $count } 个请求待处理
