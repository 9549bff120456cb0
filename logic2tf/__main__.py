from logic2tf._cli.supervisor import entry

entry()
