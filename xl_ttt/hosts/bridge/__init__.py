"""The bridge: how the VBA calls Python without xlwings, by a request and a reply. See docs/vba.md."""
