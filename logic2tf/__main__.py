from logic2tf._cli.supervisor import entry

if __name__ == "__main__":
    entry()
