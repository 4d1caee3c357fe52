# Runs the trial of `xl-ttt doctor --live` in real Excel on Windows.
# It installs Microsoft 365, so whoever starts it needs an Office licence that allows that.
name: Real Excel

on: workflow_dispatch

permissions:
  contents: read

jobs:
  sitting:
    name: Excel in ${{ matrix.locale }}
    runs-on: windows-2025
    timeout-minutes: 45
    strategy:
      fail-fast: false
      matrix:
        include:
          - { locale: en-us, decimal: point }
          - { locale: fr-fr, decimal: comma }
    env:
      LOCALE: ${{ matrix.locale }}
      DECIMAL: ${{ matrix.decimal }}

    steps:
      - uses: actions/checkout@3d3c42e5aac5ba805825da76410c181273ba90b1 # v7.0.1
        with:
          persist-credentials: false

      - uses: actions/setup-python@5fda3b95a4ea91299a34e894583c3862153e4b97 # v7.0.0
        with:
          python-version: "3.12"

      # Excel takes its decimal separator from Windows, whatever its own language is.
      - name: Set the regional format
        shell: powershell
        run: Set-Culture $env:LOCALE

      - name: Install Excel, and allow macros
        uses: DecimalTurn/setup-vba@797e4a232699a98507cb4411d5bea3697427ad57 # v0.3.0
        with:
          office-apps: Excel
          office-language: ${{ matrix.locale }}

      - name: Install xl_ttt in a virtual environment
        run: |
          python -m venv "$env:RUNNER_TEMP\venv"
          & "$env:RUNNER_TEMP\venv\Scripts\python" -m pip install .
          Add-Content $env:GITHUB_PATH "$env:RUNNER_TEMP\venv\Scripts"

      - name: Open the game as a player does, which installs the add-in
        run: xl-ttt play --replace-addin

      # A picture every few seconds shows the sheets, and any dialog that holds the trial up.
      - name: Run the trial, and photograph the screen
        shell: powershell
        run: |
          Add-Type -AssemblyName System.Windows.Forms, System.Drawing
          $results = (New-Item -ItemType Directory results).FullName
          $screen = [System.Windows.Forms.SystemInformation]::VirtualScreen
          $picture = New-Object System.Drawing.Bitmap $screen.Width, $screen.Height
          $canvas = [System.Drawing.Graphics]::FromImage($picture)

          $doctor = Start-Process xl-ttt -ArgumentList "doctor --live" -NoNewWindow -PassThru `
            -RedirectStandardOutput "$results\report.txt" -RedirectStandardError "$results\errors.txt"
          $null = $doctor.Handle # without it, PowerShell forgets the exit code
          $number = 0
          do {
            $number += 1
            try {
              $canvas.CopyFromScreen($screen.Location, [System.Drawing.Point]::Empty, $screen.Size)
              $picture.Save(("{0}\screen-{1:d3}.png" -f $results, $number))
            } catch { Write-Warning $_ }
          } until ($doctor.WaitForExit(5000))

          Get-Content "$results\report.txt", "$results\errors.txt"
          exit $doctor.ExitCode

      - name: Check that Excel really used xlwings, and a decimal ${{ matrix.decimal }}
        run: |
          if (-not (Select-String "^ +Excel .* decimal $env:DECIMAL" results/report.txt)) { exit 1 }
          if (Select-String "^ +Excel .* use the bridge" results/report.txt) { exit 1 }

      - name: Read each button's macro, and add the engine to a workbook that Excel saved
        if: ${{ !cancelled() }}
        timeout-minutes: 10
        run: python .github/try_buttons.py results

      - name: Upload the report, the screenshots and the workbooks
        if: always()
        uses: actions/upload-artifact@bbbca2ddaa5d8feaa63e36b76fdaad77386f024f # v7.0.0
        with:
          name: excel-${{ matrix.locale }}
          path: results
