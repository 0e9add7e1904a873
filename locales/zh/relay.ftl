relay-still-waiting = 此调用正在等待用户批准，尚未执行。如需继续等待，请用相同的参数重复完全相同的调用：用户批准后它只会执行一次。不要设法绕过。
relay-replaced = 一个完全相同的调用已取代此调用，因此此调用未执行。那个调用正在等待用户批准，且只会执行一次。
relay-progress = 正在等待 Sayso 中的批准
relay-question = Sayso：是否允许 { $tool } 以这些参数运行？你也可以在已配对的设备上回答。
