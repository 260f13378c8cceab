"""The one virtual grid that shows photos, faces, people and lists."""
