Attribute VB_Name = "TttCells"
' Reads and writes names and cells so that Excel and LibreOffice Calc give the same results.
' TttSystem explains "#If LibreOffice".
Option Explicit
Option Private Module

#Const LibreOffice = False

' Stands in for a range that is too large to read, or in several areas.
Private Const TOO_MANY_CELLS As Long = 2099
Private Const MOST_CELLS As Long = 16000

' The listed names, or all if the list is "", as Array(the name, its own sheet or "", what it refers to).
Public Function DefinedNames(ByVal list As String) As Collection
    Dim found As New Collection, sheet As Object, defined As Object, spelling As String
    For Each sheet In Application.ThisWorkbook.Worksheets
        For Each defined In sheet.Names
            spelling = Mid$(defined.Name, InStrRev(defined.Name, "!") + 1)
            If IsListed(spelling, list) Then found.Add Array(spelling, sheet.Name, defined.RefersTo)
        Next
    Next
    For Each defined In Application.ThisWorkbook.Names
        spelling = defined.Name
        If InStr(spelling, "!") = 0 And IsListed(spelling, list) Then found.Add Array(spelling, "", defined.RefersTo)
    Next
    Set DefinedNames = found
End Function

' A list has a space on both sides of each name.
Public Function IsListed(ByVal spelling As String, ByVal list As String) As Boolean
    IsListed = (list = "" Or InStr(1, list, " " & spelling & " ", vbTextCompare) > 0)
End Function

' A name such as ttt_Level takes the place of Level, so it is wanted wherever that is.
Public Function WithPrefixed(ByVal list As String) As String
    WithPrefixed = list & Replace(" " & Trim$(list), " ", " ttt_") & " "
End Function

' Gives a sheet a name of its own, or changes what that name refers to.
Public Sub DefineName(ByVal spelling As String, ByVal sheetName As String, ByVal reference As String)
#If LibreOffice Then
    ' Calc's Names.Add takes only cells.
    With ThisComponent.Sheets.getByName(sheetName).NamedRanges
        If Not .hasByName(spelling) Then .addNewByName spelling, "0", CreateUnoStruct("com.sun.star.table.CellAddress"), 0
        .getByName(spelling).setContent Mid$(reference, 2)
    End With
    Exit Sub
#End If
    Application.ThisWorkbook.Worksheets(sheetName).Names.Add spelling, reference
End Sub

' Every table, in the form of DefinedNames.
Public Function Tables() As Collection
    Dim found As New Collection, sheet As Object, table As Object
#If LibreOffice Then
    Dim place As String
    For Each table In ThisComponent.DatabaseRanges
        place = table.ReferredCells.AbsoluteName
        found.Add Array(table.Name, "", Prefix(table.ReferredCells.Spreadsheet) & Mid$(place, InStrRev(place, ".") + 1))
    Next
    Set Tables = found
    Exit Function
#End If
    For Each sheet In Application.ThisWorkbook.Worksheets
        For Each table In sheet.ListObjects
            found.Add Array(table.Name, "", Prefix(sheet) & table.Range.Address)
        Next
    Next
    Set Tables = found
End Function

Private Function Prefix(ByVal sheet As Object) As String
    Prefix = "='" & Replace(sheet.Name, "'", "''") & "'!"
End Function

' The one block of cells on this sheet that a reference names, or Nothing.
' Name.RefersToRange would be shorter, but in Calc it passes over a sheet's own names.
Public Function BlockOn(ByVal sheet As Object, ByVal reference As String) As Range
    Dim start As String
    Set BlockOn = Nothing
    On Error GoTo NotCells
    start = Left$(reference, InStrRev(reference, "!"))
    If start = "=" & sheet.Name & "!" Or start = Prefix(sheet) Then Set BlockOn = sheet.Range(Mid$(reference, Len(start) + 1))
NotCells:
End Function

' The same, on whichever sheet it is.
Public Function BlockOf(ByVal reference As String) As Range
    Dim sheet As Object, area As Range
    For Each sheet In Application.ThisWorkbook.Worksheets
        Set area = BlockOn(sheet, reference)
        If Not area Is Nothing Then Exit For
    Next
    Set BlockOf = area
End Function

' What one of these names refers to when it is used on this sheet. The sheet's own names come first.
Public Function Meaning(ByVal listed As Collection, ByVal sheet As Object, ByVal wanted As String) As String
    Dim defined As Variant
    For Each defined In listed
        If LCase$(defined(0)) = LCase$(wanted) And (defined(1) = "" Or defined(1) = sheet.Name) Then
            Meaning = defined(2)
            Exit Function
        End If
    Next
End Function

' The block that this name means on this sheet, or Nothing.
Public Function NamedBlock(ByVal sheet As Object, ByVal wanted As String) As Range
    Set NamedBlock = BlockOn(sheet, Meaning(DefinedNames(" " & wanted & " "), sheet, wanted))
End Function

' A formula's argument as plain values. One that was left out becomes empty text.
Public Function ArgumentValues(ByVal mayBeGap As Boolean, Optional argument As Variant) As Variant
    ArgumentValues = ""
    If IsMissing(argument) Then Exit Function
    If IsObject(argument) Then
        ArgumentValues = ValuesOf(argument)
        Exit Function
    End If
#If LibreOffice Then
    ' Calc passes the gap in BESTMOVE(Grid,,"O") as 0.
    If mayBeGap And VarType(argument) = vbDouble Then
        If argument = 0 Then Exit Function
    End If
#End If
    ArgumentValues = argument
End Function

Public Function ValuesOf(ByVal area As Range) As Variant
    Dim values As Variant
    If area.Areas.Count > 1 Or CDbl(area.Rows.Count) * area.Columns.Count > MOST_CELLS Then
        ValuesOf = CVErr(TOO_MANY_CELLS)
        Exit Function
    End If
    values = area.Value
#If LibreOffice Then
    ' Calc gives an error value as 0, so ask it which cells hold one. That is slow, and needs a formula.
    Dim faulty As Object, code As Variant
    ValuesOf = values
    If Not IsNull(area.HasFormula) Then
        If Not area.HasFormula Then Exit Function
    End If
    For Each faulty In area.CellRange.queryFormulaCells(com.sun.star.sheet.FormulaResult.ERROR).Cells
        code = faulty.getError()
        code = CVErr(Switch(code = 32767, xlErrNA, code = 532, xlErrDiv0, code = 519, xlErrValue, _
                            code = 524, xlErrRef, code = 525, xlErrName, True, 1))
        If faulty.CellAddress.Column + 1 < area.Column Then
            ' Asked about columns that it has never used, Calc answers for the last one that it has.
        ElseIf IsArray(values) Then
            values(faulty.CellAddress.Row + 2 - area.Row, faulty.CellAddress.Column + 2 - area.Column) = code
        Else
            values = code
        End If
    Next
#End If
    ValuesOf = values
End Function

' Whether cells hold formulas, are merged or are locked: True, False, or Null if only some are.
Public Function FlagOf(ByVal area As Range, ByVal flag As String) As Variant
    Select Case flag
        Case "formula": FlagOf = area.HasFormula
        Case "merged": FlagOf = area.MergeCells
        Case "locked": FlagOf = area.Locked
    End Select
End Function

' What makes a cell show #VALUE!.
Public Function ValueError() As Variant
#If LibreOffice Then
    ' Calc would show CVErr as text, but it makes #VALUE! of an array with three dimensions.
    Dim cube(0, 0, 0) As Variant
    ValueError = cube
    Exit Function
#End If
    ValueError = CVErr(xlErrValue)
End Function
