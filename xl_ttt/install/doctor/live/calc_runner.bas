' LibreOffice Basic. runner.py puts FOLDER_URL above this line, and excel.py has the same commands.

Const POLL_MILLISECONDS = 20

Dim files As Object, book As Object, excelModel As Object

Sub Main()
    Dim number As Long, stem As String
    files = CreateUnoService("com.sun.star.ucb.SimpleFileAccess")
    number = 1
    Do
        Wait POLL_MILLISECONDS
        stem = FOLDER_URL & "/" & number
        If files.exists(stem & ".ask") Then
            WriteAnswer stem, Answer(ReadValues(stem & ".ask"))
            number = number + 1
        End If
    Loop
End Sub

' The text of an error or "", and then the results, a line each.
Function Answer(request As Variant) As String
    Dim results As String, row As Variant, value As Variant
    On Error GoTo Failed
    Select Case request(0)
        Case "version"
            results = LineOf(GetSolarVersion() \ 10000 & "." & (GetSolarVersion() \ 100 Mod 100))
        Case "open"
            CloseBook
            OpenBook request(1)
        Case "save"
            book.store()
            CloseBook
        Case "quit"
            CloseBook
        Case "run"
            results = LineOf(RunMacro(request))
        Case "enter"
            excelModel.Worksheets(request(1)).Range(request(2)).Value = request(3)
        Case "read"
            For Each row In book.Sheets.getByName(request(1)).getCellRangeByName(request(2)).DataArray
                For Each value In row
                    results = results & LineOf(value)
                Next
            Next
        Case "calculate"
            results = LineOf(Shown(request(1)))
    End Select
    Answer = LineOf("") & results
    Exit Function
Failed:
    Answer = LineOf("Error " & Err & ": " & Error$)
End Function

Sub OpenBook(path As String)
    ' This lets the scratch copies run their macros, and no other file.
    Dim options(0) As New com.sun.star.beans.PropertyValue
    options(0).Name = "MacroExecutionMode"
    options(0).Value = com.sun.star.document.MacroExecMode.ALWAYS_EXECUTE_NO_WARN
    book = StarDesktop.loadComponentFromURL(ConvertToURL(path), "_blank", 0, options)
    ' The workbook as VBA sees it, whose ranges take Excel's formulas and can be passed to a macro.
    excelModel = book.createInstance("ooo.vba.VBAObjectModuleObjectProvider").getByName(book.CodeName)
End Sub

Sub CloseBook()
    If Not IsNull(book) Then book.close(True)
    book = Nothing
End Sub

' After the macro's name may come a sheet to show first, and a cell of it that is double-clicked.
Function RunMacro(request As Variant) As Variant
    Dim address As String, arguments As Variant
    arguments = Array()
    If UBound(request) > 1 Then book.CurrentController.setActiveSheet(book.Sheets.getByName(request(2)))
    If UBound(request) > 2 Then arguments = Array(excelModel.Worksheets(request(2)).Range(request(3)), False)
    address = "vnd.sun.star.script:" & book.BasicLibraries.ProjectName & ".TttMacros." & request(1) & _
        "?language=Basic&location=document"
    RunMacro = book.ScriptProvider.getScript(address).invoke(arguments, Array(), Array())
End Function

' What a formula, written as for Excel, shows on a new sheet.
Function Shown(formula As String) As Variant
    Dim title As String, cell As Object
    title = "xl_ttt trial " & book.Sheets.Count
    book.Sheets.insertNewByName(title, book.Sheets.Count)
    excelModel.Worksheets(title).Range("A1").Formula = formula
    cell = book.Sheets.getByName(title).getCellByPosition(0, 0)
    Shown = cell.String
    If cell.FormulaResultType2 = com.sun.star.sheet.FormulaResult.VALUE Then Shown = cell.Value
    cell.Formula = ""
End Function

Function ReadValues(url As String) As Variant
    Dim file As Object, texts As Variant, index As Long
    file = CreateUnoService("com.sun.star.io.TextInputStream")
    file.setInputStream(files.openFileRead(url))
    texts = Split(file.readString(Array(), False), Chr(10))
    file.closeInput()
    Dim values(UBound(texts) - 1) As Variant ' the last line ends too
    For index = 0 To UBound(values)
        values(index) = IIf(Left(texts(index), 1) = "'", Mid(texts(index), 2), Val(texts(index)))
    Next
    ReadValues = values
End Function

Sub WriteAnswer(stem As String, text As String)
    Dim file As Object
    file = CreateUnoService("com.sun.star.io.TextOutputStream")
    file.setOutputStream(files.openFileWrite(stem & ".draft"))
    file.writeString(text)
    file.closeOutput()
    files.move(stem & ".draft", stem & ".answer")
End Sub

' Str writes a decimal point in every locale.
Function LineOf(value As Variant) As String
    If VarType(value) = V_DOUBLE Then
        LineOf = Str(value) & Chr(10)
    Else
        LineOf = "'" & Replace(Replace("" & value, Chr(13), " "), Chr(10), " ") & Chr(10)
    End If
End Function
