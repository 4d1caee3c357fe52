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
            WriteValues stem, Answer(ReadValues(stem & ".ask"))
            number = number + 1
        End If
    Loop
End Sub

' The text of an error or "", and then rows of results.
Function Answer(request As Variant) As Variant
    Dim rows As Variant
    On Error GoTo Failed
    rows = Array()
    Select Case request(0)
        Case "version"
            rows = Array(Array(Version()))
        Case "open"
            CloseBook
            OpenBook request(1)
        Case "save"
            book.store()
            CloseBook
        Case "quit"
            CloseBook
        Case "show"
            book.CurrentController.setActiveSheet(book.Sheets.getByName(request(1)))
        Case "run"
            rows = Array(Array("" & RunMacro(request(1), Array())))
        Case "run_on_cell"
            RunMacro request(3), Array(RangeIn(request), False)
        Case "enter"
            RangeIn(request).Value = request(3)
        Case "read"
            rows = book.Sheets.getByName(request(1)).getCellRangeByName(request(2)).DataArray
        Case "calculate"
            rows = Array(Array(Shown(request(1))))
    End Select
    Answer = Array("", rows)
    Exit Function
Failed:
    Answer = Array("Error " & Err & ": " & Error$, Array())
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

Function RunMacro(macroName As String, arguments As Variant) As Variant
    Dim address As String
    address = "vnd.sun.star.script:" & book.BasicLibraries.ProjectName & ".TttMacros." & macroName & _
        "?language=Basic&location=document"
    RunMacro = book.ScriptProvider.getScript(address).invoke(arguments, Array(), Array())
End Function

Function RangeIn(request As Variant) As Object
    RangeIn = excelModel.Worksheets(request(1)).Range(request(2))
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

Function Version() As String
    Dim node(0) As New com.sun.star.beans.PropertyValue
    node(0).Name = "nodepath"
    node(0).Value = "/org.openoffice.Setup/Product"
    Version = CreateUnoService("com.sun.star.configuration.ConfigurationProvider").createInstanceWithArguments( _
        "com.sun.star.configuration.ConfigurationAccess", node).getByName("ooSetupVersionAboutBox")
End Function

Function ReadValues(url As String) As Variant
    Dim file As Object, texts As Variant, index As Long
    file = CreateUnoService("com.sun.star.io.TextInputStream")
    file.setInputStream(files.openFileRead(url))
    texts = Split(file.readString(Array(), False), Chr(10))
    file.closeInput()
    Dim values(UBound(texts)) As Variant
    For index = 0 To UBound(texts)
        values(index) = IIf(Left(texts(index), 1) = "'", Mid(texts(index), 2), Val(texts(index)))
    Next
    ReadValues = values
End Function

Sub WriteValues(stem As String, reply As Variant)
    Dim file As Object, row As Variant, value As Variant
    file = CreateUnoService("com.sun.star.io.TextOutputStream")
    file.setOutputStream(files.openFileWrite(stem & ".draft"))
    file.writeString(LineOf(reply(0)))
    For Each row In reply(1)
        For Each value In row
            file.writeString(LineOf(value))
        Next
    Next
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
