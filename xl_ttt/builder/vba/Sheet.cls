Option Explicit

Private Sub Worksheet_BeforeDoubleClick(ByVal Target As Range, Cancel As Boolean)
    TttMacros.PlaySquare Target, Cancel
End Sub
