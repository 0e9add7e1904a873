### Model-translated from English.

action-patch = 修改文件
action-several = 对多个目标使用工具
patch-add = 新文件：{ $path }
patch-replace = 覆盖 { $path }
patch-update = 修改 { $path }
patch-delete = 删除 { $path }
patch-move = 将 { $path } 移至 { $destination }
patch-against-disk = 与磁盘上的文件比较
