Attribute VB_Name = "TttText"
' Values as plain ASCII, which passes unharmed through every file, pipe and code page.
' A block is its number of rows and of columns, then its values row by row, separated by tabs.
Option Explicit
Option Private Module

Public Function BlockText(ByVal values As Variant) As String
    Dim down As Long, across As Long, text As String
    If Not IsArray(values) Then
        text = "1" & vbTab & "1" & vbTab & ValueText(values)
    ElseIf IsOneRow(values) Then
        text = "1" & vbTab & (UBound(values) - LBound(values) + 1)
        For across = LBound(values) To UBound(values)
            text = text & vbTab & ValueText(values(across))
        Next
    Else
        text = (UBound(values, 1) - LBound(values, 1) + 1) & vbTab & (UBound(values, 2) - LBound(values, 2) + 1)
        For down = LBound(values, 1) To UBound(values, 1)
            For across = LBound(values, 2) To UBound(values, 2)
                text = text & vbTab
                If Not IsEmpty(values(down, across)) Then text = text & ValueText(values(down, across))
            Next
        Next
    End If
    BlockText = text
End Function

' The block that begins at fields(start): one value, or an array of rows and columns.
Public Function BlockValues(ByVal fields As Variant, ByVal start As Long, ByVal textPrefix As String) As Variant
    Dim values() As Variant, height As Long, breadth As Long, index As Long
    height = CLng(fields(start))
    breadth = CLng(fields(start + 1))
    ReDim values(1 To height, 1 To breadth)
    For index = 0 To height * breadth - 1
        values(index \ breadth + 1, index Mod breadth + 1) = TextValue(fields(start + 2 + index), textPrefix)
    Next
    If height * breadth = 1 Then BlockValues = values(1, 1) Else BlockValues = values
End Function

' Writes the backslash, and all that is not printable ASCII, as \u and four hex digits.
Public Function Escaped(ByVal text As String) As String
    If text = "" Then Exit Function
    ' Going through text one character at a time would be most of a click's time in Calc.
    text = Replace(Replace(Replace(text, "\", "\u005C"), vbTab, "\u0009"), vbLf, "\u000A")
    If text Like "*[! -~]*" Then Escaped = EscapedWith(text, "") Else Escaped = text
End Function

' The same, for text that must also pass through a shell and then stand in Python's quotes.
Public Function EscapedForShell(ByVal text As String) As String
    EscapedForShell = EscapedWith(text, "\'""|&<>^%!$`")
End Function

Private Function EscapedWith(ByVal text As String, ByVal special As String) As String
    Dim index As Long, piece As String, code As Long, result As String
    For index = 1 To Len(text)
        piece = Mid$(text, index, 1)
        code = AscW(piece) And 65535
        If code < 32 Or code > 126 Or InStr(1, special, piece, vbBinaryCompare) > 0 Then
            piece = "\u" & Right$("000" & Hex$(code), 4)
        End If
        result = result & piece
    Next
    EscapedWith = result
End Function

Public Function Unescaped(ByVal text As String) As String
    Dim pieces As Variant, index As Long, result As String
    If text = "" Then Exit Function
    pieces = Split(text, "\u")
    result = pieces(0)
    For index = 1 To UBound(pieces)
        result = result & ChrW(CLng("&H" & Left$(pieces(index), 4))) & Mid$(pieces(index), 5)
    Next
    Unescaped = result
End Function

' A letter gives the type. Str and Val always use a decimal point, whatever the user's locale.
Private Function ValueText(ByVal content As Variant) As String
    Select Case VarType(content)
        Case vbEmpty, vbNull: ValueText = ""
        Case vbString: If content <> "" Then ValueText = "s" & Escaped(content)
        Case vbBoolean: ValueText = IIf(content, "b1", "b0")
        Case vbDate: ValueText = "d"
        Case vbError: ValueText = "e" & CLng(content)
        Case Else: ValueText = "n" & Trim$(Str$(CDbl(content)))
    End Select
End Function

Private Function TextValue(ByVal text As String, ByVal textPrefix As String) As Variant
    Select Case Left$(text, 1)
        Case "s": TextValue = IIf(text = "sX" Or text = "sO", "", textPrefix) & Unescaped(Mid$(text, 2))
        Case "n": TextValue = Val(Mid$(text, 2))
        Case "b": TextValue = (text = "b1")
        Case Else: TextValue = ""
    End Select
End Function

' Excel passes a constant such as {1,2,3} as an array with one dimension.
Private Function IsOneRow(ByVal values As Variant) As Boolean
    On Error GoTo OneDimension
    IsOneRow = (UBound(values, 2) < LBound(values, 2))
    Exit Function
OneDimension:
    IsOneRow = True
End Function
