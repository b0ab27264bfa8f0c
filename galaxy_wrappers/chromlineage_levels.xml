<tool id="chromlineage_levels" name="chromlineage levels" version="@TOOL_VERSION@+galaxy@VERSION_SUFFIX@" profile="@PROFILE@" license="MIT">
    <description>normalization: size factors and normalized log2 accessibility</description>
    <macros>
        <import>macros.xml</import>
        <import>declared/levels.xml</import>
    </macros>
    <expand macro="requirements" image="chromlineage-levels"/>
    <expand macro="stage_samples"/>
    <expand macro="version_command"/>
    <command detect_errors="exit_code"><![CDATA[
@START@
#set $replicates = $data.replicates
#if $data.source == 'peaks'
    @STAGE_SAMPLES@
#else
    @STAGE_COLUMNS@
#end if
@LINK_INPUTS@
@COMMAND@
    #if $data.source == 'peaks' or $replicates
        --samples samples.tsv
    #end if
    -o out &&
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
            <param name="source" type="select" label="Make the levels from">
                <option value="counts" selected="true">A count table</option>
                <option value="signal">A table of signal</option>
                <option value="peaks">The scores of peaks</option>
            </param>
            <when value="counts">
                <expand macro="--counts" optional="false"/>
                <expand macro="replicates"/>
            </when>
            <when value="signal">
                <expand macro="--signal" optional="false"/>
                <expand macro="replicates"/>
            </when>
            <when value="peaks">
                <expand macro="peaks"/>
                <expand macro="replicates"/>
            </when>
        </conditional>
        <expand macro="--loci"/>
        <expand macro="--reference"/>
        <section name="advanced" title="Advanced options" expanded="false">
            <expand macro="other_options"/>
        </section>
    </inputs>
    <outputs>
        <expand macro="archive"/>
        <expand macro="samples.tsv"/>
        <expand macro="signal.tsv" name="scaled_signal">
            <filter>data['source'] != 'peaks'</filter>
        </expand>
        <expand macro="calls.tsv"/>
        <expand macro="levels.tsv"/>
    </outputs>
    <tests>
        <test expect_num_outputs="5">
            <conditional name="data">
                <param name="source" value="counts"/>
                <param name="counts" value="counts.tsv" ftype="tabular"/>
                <param name="replicates" value="count_samples.tsv" ftype="tabular"/>
            </conditional>
            <output name="samples">
                <assert_contents>
                    <has_n_lines n="31"/>
                    <has_line_matching expression="Ery_wild_type_donor2\tEry\t.*\tdonor2\t.*"/>
                </assert_contents>
            </output>
            <output name="calls">
                <assert_contents>
                    <has_n_columns n="19"/>
                </assert_contents>
            </output>
        </test>
        <test expect_num_outputs="4">
            <conditional name="data">
                <param name="source" value="peaks"/>
                <param name="peaks">
                    <collection type="list">
                        <element name="HSC" value="peaks/HSC.narrowPeak" ftype="encodepeak"/>
                        <element name="Ery" value="peaks/Ery.narrowPeak" ftype="encodepeak"/>
                    </collection>
                </param>
            </conditional>
            <param name="loci" value="loci.bed" ftype="bed"/>
            <output name="calls">
                <assert_contents>
                    <has_line_matching expression="#chrom\tstart\tend\tid\tEry\tHSC"/>
                    <has_line_matching expression=".*\t1\t0" min="100"/>
                </assert_contents>
            </output>
        </test>
    </tests>
    <help><![CDATA[
**What it does**

Normalizes all samples, so that a larger library size does not look like more open chromatin.

**What to give it**

The best evidence that you have: raw counts, else the signal of each sample from *chromlineage quantify*, else peak
files with scores together with their loci.

@SAMPLES_HELP@

**How to read the result**

Give **Normalized log2 accessibility** to *chromlineage branches*, which then says how large and how certain each change is.

**Depth-normalized calls** are open and closed calls that do not follow depth, and **Normalized signal** has one column for each
cell type. Both go wherever calls and signal do. **Size factor of each sample** shows how each was scaled.

@ARCHIVE_HELP@
    ]]></help>
    <expand macro="citations"/>
</tool>
