### Model-translated from English.

action-patch = 修改文件
action-several = 对多个目标使用工具
patch-add = 新文件：{ $path }
patch-replace = 覆盖 { $path }
patch-update = 修改 { $path }
patch-delete = 删除 { $path }
patch-move = 将 { $path } 移至 { $destination }
patch-against-disk = 与磁盘上的文件比较

sessions-activity-at-terminal = 正在终端等待
notice-at-terminal = { $who } 正在自己的终端中询问，只能在那里回答。
gate-wait-is-over = 有调用在等待用户答复，因此本轮一直保持开启。现在请用 `wait` 工具获取其结果并继续。不要重复该调用。
