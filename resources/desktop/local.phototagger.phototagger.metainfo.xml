<?xml version="1.0" encoding="UTF-8"?>
<component type="desktop-application">
  <!-- The id must read as a reversed domain. The project has none, and nobody can own one under .local. -->
  <id>local.phototagger.phototagger</id>
  <name>Photo Tagger</name>
  <summary>Name the people in your photos, on your own machine</summary>
  <metadata_license>MIT</metadata_license>
  <project_license>MIT</project_license>
  <description>
    <p>
      Photo Tagger finds the faces in your folders of photos and videos. Name a few, and it suggests
      names for the rest, which you accept or reject.
    </p>
    <p>
      Names are exported to XMP sidecars that other photo programs read. Your originals are never changed,
      and no photo or face leaves your computer.
    </p>
  </description>
  <launchable type="desktop-id">phototagger.desktop</launchable>
  <provides>
    <binary>phototagger</binary>
  </provides>
  <content_rating type="oars-1.1"/>
</component>
