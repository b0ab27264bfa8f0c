<tool id="chromlineage_master_list" name="chromlineage master-list" version="@TOOL_VERSION@+galaxy@VERSION_SUFFIX@" profile="@PROFILE@" license="MIT">
    <description>builds the consensus peak set of all samples</description>
    <macros>
        <import>macros.xml</import>
        <import>declared/master_list.xml</import>
    </macros>
    <expand macro="requirements" image="chromlineage-master-list"/>
    <expand macro="stage_samples"/>
    <expand macro="version_command"/>
    <command detect_errors="exit_code"><![CDATA[
@START@
@STAGE_SAMPLES@
@LINK_INPUTS@
@COMMAND@
    --samples samples.tsv
    -o loci.bed
    --details out &&
@ZIP_RESULTS@
    ]]></command>
    <configfiles>
        <configfile name="elements"><![CDATA[
        #set $collections = {'peaks': $peaks}
        @ELEMENTS@
        ]]></configfile>
    </configfiles>
    <inputs>
        <expand macro="peaks"/>
        <expand macro="replicates"/>
        <expand macro="--method"/>
        <expand macro="--blacklist"/>
        <section name="advanced" title="Advanced options" expanded="false">
            <expand macro="other_options"/>
        </section>
    </inputs>
    <outputs>
        <expand macro="archive"/>
        <expand macro="loci.bed"/>
    </outputs>
    <tests>
        <test expect_num_outputs="2">
            <param name="peaks">
                <collection type="list">
                    <element name="HSC" value="peaks/HSC.narrowPeak" ftype="encodepeak" dbkey="mm10"/>
                    <element name="Ery" value="peaks/Ery.narrowPeak" ftype="encodepeak" dbkey="mm10"/>
                </collection>
            </param>
            <param name="blacklist" value="blacklist.bed" ftype="bed"/>
            <section name="advanced">
                <param name="window" value="300"/>
            </section>
            <output name="loci" ftype="bed">
                <metadata name="dbkey" value="mm10"/>
                <assert_contents>
                    <has_n_columns n="4"/>
                    <has_n_lines min="450" max="800"/>
                    <has_line_matching expression="chr\d\t\d{1,3}\t.*" negate="true"/>
                    <has_line_matching expression="chr\d\t[0-4]\d{3}\t.*" negate="true"/>
                    <has_line_matching expression="chr\d\t\d+(\d\d)\t\d+\1\t\S+" min="450"/>
                </assert_contents>
            </output>
            <output name="archive">
                <assert_contents>
                    <has_archive_member path="summary.json">
                        <has_text text="&quot;window&quot;: 300"/>
                    </has_archive_member>
                </assert_contents>
            </output>
        </test>
        <!-- The cause comes first, and names the sample. -->
        <test expect_failure="true" expect_exit_code="1">
            <param name="peaks">
                <collection type="list">
                    <element name="HSC" value="peaks/HSC.narrowPeak" ftype="tabular"/>
                    <element name="T cell" value="galaxy/bad_peaks.bed" ftype="tabular"/>
                </collection>
            </param>
            <assert_stdout>
                <has_text_matching expression="\AError: peaks/T_cell, line 2: .*end"/>
            </assert_stdout>
        </test>
    </tests>
    <help><![CDATA[
**What it does**

Peaks of different samples never start and end at the same bases. This tool turns them into a consensus peak set of
non-overlapping loci, so that all cell types are compared at the same intervals. It is the first step; *chromlineage binarize*
comes next.

**What to give it**

Peak files from MACS, Genrich, HOMER or any caller that writes BED, all on one genome build.

@SAMPLES_HELP@

**How to read the result**

**Loci** is a BED file. With summits, each locus is a window around the strongest summit nearby. Without them,
overlapping peaks are merged, which gives fewer and wider loci.

@ARCHIVE_HELP@
    ]]></help>
    <expand macro="citations"/>
</tool>
