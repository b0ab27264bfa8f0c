<tool id="chromlineage_quantify" name="chromlineage quantify" version="@TOOL_VERSION@+galaxy@VERSION_SUFFIX@" profile="@PROFILE@" license="MIT">
    <description>measures signal and chromatin states at every locus</description>
    <macros>
        <import>macros.xml</import>
        <import>declared/quantify.xml</import>
    </macros>
    <expand macro="requirements" image="chromlineage-quantify"/>
    <expand macro="stage_samples"/>
    <expand macro="version_command"/>
    <command detect_errors="exit_code"><![CDATA[
@START@
@STAGE_SAMPLES@
@LINK_INPUTS@
@COMMAND@
    --samples samples.tsv
    -o out &&
@ZIP_RESULTS@
    ]]></command>
    <configfiles>
        <configfile name="elements"><![CDATA[
        #set $collections = {'signal': $signal_tracks, 'states': $state_tracks}
        #if $peaks and ($signal_tracks or $state_tracks)
            #set $collections['peaks'] = $peaks
        #end if
        @ELEMENTS@
        ]]></configfile>
    </configfiles>
    <inputs>
        <expand macro="--loci"/>
        <expand macro="tracks"/>
        <expand macro="peaks" need="Only to check the names of the tracks against."/>
        <expand macro="replicates"/>
        <section name="advanced" title="Advanced options" expanded="false">
            <expand macro="other_options"/>
        </section>
    </inputs>
    <outputs>
        <expand macro="archive"/>
        <!-- A workflow that skips this step for want of tracks still needs the outputs that it connects. -->
        <expand macro="states.tsv">
            <filter>state_tracks or not signal_tracks</filter>
        </expand>
        <expand macro="sample_signal.tsv">
            <filter>signal_tracks</filter>
        </expand>
        <expand macro="signal.tsv">
            <filter>signal_tracks or not state_tracks</filter>
        </expand>
    </outputs>
    <tests>
        <!-- Replicates from a table; the states are named by cell type, in another order. -->
        <test expect_num_outputs="4">
            <param name="loci" value="loci.bed" ftype="bed"/>
            <param name="signal_tracks">
                <collection type="list">
                    <element name="SRR001" value="signal/B_rep1.bw" ftype="bigwig"/>
                    <element name="SRR003" value="signal/Ery.bw" ftype="bigwig"/>
                    <element name="SRR002" value="signal/B_rep2.bw" ftype="bigwig"/>
                </collection>
            </param>
            <param name="state_tracks">
                <collection type="list">
                    <element name="Ery" value="states/Ery.bed.gz" ftype="bed"/>
                    <element name="B" value="states/B.bed.gz" ftype="bed"/>
                </collection>
            </param>
            <param name="replicates" value="galaxy/replicates.tsv" ftype="tabular"/>
            <output name="signal">
                <assert_contents>
                    <has_line_matching expression="#chrom\tstart\tend\tid\tB\tEry"/>
                    <has_line_matching expression=".*\t\d\d+\.\d+\t[0-3]\.\d+" min="30"/>
                </assert_contents>
            </output>
            <output name="states">
                <assert_contents>
                    <has_line_matching expression="#chrom\tstart\tend\tid\tB\tEry"/>
                    <has_line_matching expression=".*\tPromoter\tPromoter" min="120"/>
                    <has_line_matching expression=".*\tEnhancer\tQuiescent" min="170"/>
                </assert_contents>
            </output>
            <output name="archive">
                <assert_contents>
                    <has_archive_member path="samples.tsv">
                        <has_text text="B&#9;SRR002&#9;bigWig"/>
                    </has_archive_member>
                </assert_contents>
            </output>
        </test>
    </tests>
    <help><![CDATA[
**What it does**

Measures how strong the signal is at each locus in each cell type, and which chromatin state covers the locus.
*chromlineage qda-rescue* uses the signal to correct the calls, and the report draws both.

**What to give it**

The loci, and signal tracks, state tracks or both.

@SAMPLES_HELP@

**How to read the result**

**Signal** holds the mean of a bigWig or bedGraph file over each locus, or the number of fragments in a BAM or
fragments file. Replicates are normalized for library size and averaged.

**States** holds the state that covers most of each locus.

**Signal of each sample** keeps the replicates apart, for *chromlineage levels*.

@ARCHIVE_HELP@
    ]]></help>
    <expand macro="citations"/>
</tool>
