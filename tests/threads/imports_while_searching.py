# A search of all objects must not meet the goroutine that reads modules ahead. A second process has a warm cache.
import subprocess
import sys

PROGRAM = """
import gc, sys
sys.addaudithook(lambda event, args: event == "import" and args[0].startswith(("json", "re")) and gc.get_objects())
import json, fractions, argparse
"""
for _ in range(2):
    subprocess.run([sys.executable, "-c", PROGRAM], check=True)
