### Model-translated from English.

standing-pending = 正在等待答复。
standing-approved = 已在 { $device } 上批准{ $reach }。
standing-edited = 已在 { $device } 上编辑并批准{ $reach }。
standing-denied = 已在 { $device } 上拒绝。
standing-expired = 已过期：无人及时答复。
standing-withdrawn = 已撤回：智能体不再等待。
standing-answered-at-terminal = 已在智能体自己的提示中答复。
standing-some-device = 某台设备

## How far an approval reached: the `$reach` above

standing-for-batch = ，连同其后的调用
standing-for-kind = ，适用于本任务中的同类步骤
standing-for-task = ，适用于整个任务
standing-for-time = ，限时有效
standing-for-project = ，在本项目中始终有效
standing-for-everywhere = ，在所有地方始终有效

## What happened next

sequel-ran = { $standing }已运行。
sequel-failed = { $standing }已运行，但失败了。
sequel-ran-anyway = { $standing }但它仍然运行了：此前已在智能体自己的提示中获得批准。
sequel-held-back = { $standing }答复未生效：调用已结束或已改变。
sequel-delivered = { $standing }已送达智能体。
sequel-undelivered = { $standing }尚未送达。
sequel-practice = { $standing }这是练习，没有运行任何东西。

## The API's problems, by code

problem-not-paired = 此设备未配对或已被移除。请运行 `sayso pair` 进行配对。
problem-wrong-code = 配对码有误、已使用或已过期。请运行 `sayso pair` 获取新的配对码。
problem-too-many-attempts = 错误次数过多。请等一分钟再试。
problem-wrong-digest = 答复与此请求不符。请重新查看该请求。
problem-silent-gate = 智能体所在的电脑没有响应。请确认它未休眠且 Sayso 正在运行，然后重试。
problem-already-settled = 该请求已处理完毕。
problem-not-found = 该项已不存在。
too-late = 来晚了。{ $standing }
