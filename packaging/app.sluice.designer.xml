<?xml version="1.0" encoding="UTF-8"?>
<mime-info xmlns="http://www.freedesktop.org/standards/shared-mime-info">
  <mime-type type="application/x-sluice-flow">
    <comment>Sluice flow</comment>
    <sub-class-of type="text/plain"/>
    <icon name="app.sluice.designer"/>
    <glob pattern="*.flow"/>
  </mime-type>
</mime-info>
