"""One Windows node. It starts in a network namespace of its own, with WINEPREFIX set."""

import os
import subprocess
import threading

from lab.windows import programs, ruby, ssh, winrm

# From a folder without a drive letter, Wine adds a warning to every command's stderr.
os.chdir(programs.unix_path("C:\\"))
subprocess.run(["ip", "link", "set", "lo", "up"], check=True)
programs.PROGRAMS.update(ruby=ruby.ruby, winsvc=ruby.service)
threading.Thread(target=ssh.serve, args=[os.environ["LAB_SSH_KEY"]], daemon=True).start()
threading.Thread(target=programs.serve, daemon=True).start()
# Services live only as long as the server. Booting here also keeps Wine's background
# processes from inheriting the first command's pipes and holding them open.
subprocess.run(["wineserver", "--persistent"], check=True)
subprocess.run(["wineboot"], check=True)
winrm.serve()
