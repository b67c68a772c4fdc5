from benchmarks.doors.visit import Visit


def backups(at: Visit) -> None:
    if not at.is_patient:
        return
    server, file = at.server, at.server.home / "backup.zip"
    at.command("backup", "backup", str(file), prints="Wrote", grows=True)
    server.stop()
    at.command("restore a backup", "restore", str(file), "--replace", prints="Restored", grows=True)
    file.unlink()
    server.start(server.home)
    at.read("the last page, once restored", f"goldens?page={at.size // 50}", next=None, grows=True)
