from benchmarks.doors.visit import Visit, saying


def backups(at: Visit) -> None:
    if not at.is_patient:
        return
    server, file = at.server, at.server.home / "backup.zip"
    at.command("backup", "backup", str(file), is_right=saying("Wrote"), grows=True)
    server.stop()
    at.command(
        "restore a backup",
        "restore",
        str(file),
        "--replace",
        is_right=saying("Restored"),
        grows=True,
    )
    file.unlink()
    server.start(server.home)
    at.read("first page, once restored", "goldens", count=at.size)
