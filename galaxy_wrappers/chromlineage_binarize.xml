<tool id="chromlineage_binarize" name="chromlineage binarize" version="@TOOL_VERSION@+galaxy@VERSION_SUFFIX@" profile="@PROFILE@" license="MIT">
    <description>builds the binary accessibility matrix from peaks or signal</description>
    <macros>
        <import>macros.xml</import>
        <import>declared/binarize.xml</import>
    </macros>
    <expand macro="requirements" image="chromlineage-binarize"/>
    <expand macro="stage_samples"/>
    <expand macro="version_command"/>
    <command detect_errors="exit_code"><![CDATA[
@START@
#if $data.source == 'peaks'
    #set $replicates = $data.replicates
    @STAGE_SAMPLES@
#end if
@LINK_INPUTS@
@COMMAND@
    #if $data.source == 'peaks'
        --samples samples.tsv
    #end if
    -o calls.tsv
    --details out &&
@ZIP_RESULTS@
    ]]></command>
    <configfiles>
        <configfile name="elements"><![CDATA[
        #set $collections = {'peaks': $data.peaks} if $data.source == 'peaks' else {}
        @ELEMENTS@
        ]]></configfile>
    </configfiles>
    <inputs>
        <conditional name="data">
            <param name="source" type="select" label="Make the calls from">
                <option value="peaks" selected="true">Peak files</option>
                <option value="table">A table of signal or counts</option>
            </param>
            <when value="peaks">
                <expand macro="peaks"/>
                <expand macro="replicates"/>
                <expand macro="--loci" optional="false"/>
            </when>
            <when value="table">
                <expand macro="--table" optional="false"/>
                <expand macro="--threshold"/>
            </when>
        </conditional>
        <expand macro="--min-replicates"/>
        <expand macro="other_options"/>
    </inputs>
    <outputs>
        <expand macro="archive"/>
        <expand macro="cell_types.tsv"/>
        <expand macro="calls.tsv"/>
    </outputs>
    <tests>
        <!-- Names keep every character, and none is run. -->
        <test expect_num_outputs="3">
            <conditional name="data">
                <param name="source" value="peaks"/>
                <param name="peaks">
                    <collection type="list">
                        <element name="it's &quot;Ery&quot;" value="peaks/Ery.narrowPeak" ftype="encodepeak"/>
                        <element name="CD4+ T/NK cell" value="peaks/CD4_T.narrowPeak" ftype="encodepeak"/>
                        <element name="$(touch x); `id` é" value="peaks/HSC.narrowPeak" ftype="encodepeak"/>
                    </collection>
                </param>
                <param name="loci" value="loci.bed" ftype="bed"/>
            </conditional>
            <output name="calls">
                <assert_contents>
                    <has_line line="#chrom&#9;start&#9;end&#9;id&#9;$(touch x); `id` é&#9;CD4+ T/NK cell&#9;it's &quot;Ery&quot;"/>
                    <has_line_matching expression="chr.*\t1\t1\t1" min="150"/>
                </assert_contents>
            </output>
        </test>
        <!-- Replicates as a nested collection. -->
        <test expect_num_outputs="3">
            <conditional name="data">
                <param name="source" value="peaks"/>
                <param name="peaks">
                    <collection type="list:list">
                        <element name="B">
                            <collection type="list">
                                <element name="day 1" value="peaks/B_rep1.narrowPeak" ftype="encodepeak"/>
                                <element name="day 4" value="peaks/B_rep2.narrowPeak" ftype="encodepeak"/>
                            </collection>
                        </element>
                        <element name="Ery">
                            <collection type="list">
                                <element name="day 1" value="peaks/Ery.narrowPeak" ftype="encodepeak"/>
                            </collection>
                        </element>
                    </collection>
                </param>
                <param name="loci" value="loci.bed" ftype="bed"/>
            </conditional>
            <output name="cell_types">
                <assert_contents>
                    <has_line_matching expression="B\t2\t2\t\d{3}"/>
                    <has_line_matching expression="Ery\t1\t1\t\d{3}"/>
                </assert_contents>
            </output>
        </test>
        <test expect_num_outputs="3">
            <conditional name="data">
                <param name="source" value="table"/>
                <param name="table" value="signal.tsv" ftype="tabular"/>
                <param name="threshold" value="5"/>
            </conditional>
            <output name="calls">
                <assert_contents>
                    <has_n_columns n="19"/>
                    <has_line_matching expression="chr\S+\t\d+\t\d+\t\S+(\t1){15}" min="20"/>
                    <has_line_matching expression="chr\S+\t\d+\t\d+\t\S+(\t[01]){15}" min="1000"/>
                </assert_contents>
            </output>
        </test>
    </tests>
    <help><![CDATA[
**What it does**

Decides, for every locus and cell type, whether the locus is open. A locus is open in a sample when a peak overlaps it,
and in a cell type when enough of its replicates agree. All later steps start from these calls.

**What to give it**

The peak files, and the loci from *chromlineage master-list*.

@SAMPLES_HELP@

If you have a table of signal or counts and no peaks, give that with a threshold.

**How to read the result**

**Calls** has one row for each locus and one column for each cell type: 1 is open and 0 is closed.

Look at **Open loci by cell type**. A cell type with far fewer open loci than the rest was probably sequenced less
deeply, and will seem to have closed loci that it has not.

@ARCHIVE_HELP@
    ]]></help>
    <expand macro="citations"/>
</tool>
